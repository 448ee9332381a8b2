import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { fileKind } from '../core/files/kinds.js';
import { distinctProblems, isError, problemError, type Problem } from '../core/problem.js';
import { counted } from '../core/report/format.js';
import { EXIT } from './exit-status.js';
import { requestOf, withEvaluationOptions, workspaceOf, type EvaluationFlags } from './options.js';
import { print, printProblems } from './terminal.js';

async function check(files: string[], flags: EvaluationFlags): Promise<Problem[]> {
  const { checkFile } = await import('../core/run/check-file.js');
  const { DatasetScans } = await import('../core/dataset/scans.js');
  const scans = new DatasetScans();
  const problems: Problem[] = [];
  for (const name of files) {
    const request = requestOf(name, flags);
    const { file } = request;
    if (!existsSync(file)) throw problemError('missing-file', 'There is no such file.', { file });
    const isLoneDataset = fileKind(file) === 'dataset' && !flags.metric;
    const found = isLoneDataset
      ? await scans.complete({ path: file })
      : await checkFile(request, workspaceOf(flags, file), (source) => scans.complete(source));
    problems.push(...found.problems);
  }
  // Files that share a dataset or a metric share its problems.
  return distinctProblems(problems);
}

export function checkCommand(program: Command): void {
  const command = program
    .command('check')
    .description("report the editor's diagnostics, without calling a model")
    .argument('<files...>');
  withEvaluationOptions(command).action(async (files: string[], flags: EvaluationFlags) => {
    const problems = await check(files, flags);
    printProblems(problems);
    const errors = problems.filter(isError).length;
    const warnings = problems.filter(({ severity }) => severity === 'warning').length;
    const found = `${counted(errors, 'error')}, ${counted(warnings, 'warning')}`;
    print(`Checked ${counted(files.length, 'file')}: ${found}`);
    process.exitCode = errors > 0 ? EXIT.failed : EXIT.done;
  });
}
