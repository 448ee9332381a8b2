import { Option, type Command } from 'commander';
import type { RowSelection } from '../core/dataset/types.js';
import {
  absolute,
  wholeNumber,
  withCallOptions,
  withEvaluationOptions,
  type EvaluationFlags,
} from './options.js';

export interface RunFlags extends EvaluationFlags {
  runName?: string;
  limit?: number;
  sample?: number;
  seed: number;
  dryRun?: boolean;
  cache: boolean;
  output?: string[];
  json?: boolean;
}

export const outputOption = (): Option =>
  new Option(
    '--output <file>',
    'write .jsonl, .csv, .html, .md or JUnit .xml; repeatable',
  ).argParser((path, earlier: string[] = []) => [...earlier, absolute(path)]);

function selectionOf({ limit, sample, seed }: RunFlags): RowSelection | undefined {
  if (limit) return { kind: 'first', count: limit };
  return sample ? { kind: 'sample', count: sample, seed } : undefined;
}

export function runCommand(program: Command): void {
  const command = program
    .command('run')
    .description('evaluate a dataset, or a metric, candidate or eval file')
    .argument('<file>');
  withCallOptions(withEvaluationOptions(command))
    .option('--experiment <name>', 'keep the run under this experiment')
    .option('--run-name <name>', 'a name to find the run by')
    .option('--limit <n>', 'only the first n rows', wholeNumber(1))
    .addOption(
      new Option('--sample <n>', 'only n rows, drawn at random')
        .argParser(wholeNumber(1))
        .conflicts('limit'),
    )
    .option('--seed <n>', 'which rows --sample draws', wholeNumber(0), 0)
    .option('--dry-run', 'count calls and tokens, and send nothing')
    .option('--no-cache', 'ask again for replies that are stored')
    .addOption(outputOption())
    .option('--json', 'print the summary as JSON')
    .action(async (file: string, flags: RunFlags) => {
      const { run } = await import('./run.js');
      process.exitCode = await run(file, flags, selectionOf(flags));
    });
}
