import type { Command } from 'commander';
import { withCallOptions, withEvaluationOptions, type EvaluationFlags } from './options.js';

export interface CalibrateFlags extends EvaluationFlags {
  human?: string;
  predicted?: string;
  against?: string;
  threshold?: string[];
  json?: boolean;
}

export function calibrateCommand(program: Command): void {
  const command = program
    .command('calibrate')
    .description('measure how well a judge agrees with human labels')
    .argument('<file>')
    .option('--human <column>', 'the column of labels (default: METRIC/human_rating)')
    .option('--predicted <column>', 'use the verdicts in this column, and call no model')
    .option(
      '--against <other>',
      'compare with a metric file, a provider/model or a run; with --predicted, a column',
    )
    .option(
      '--threshold <condition>',
      'fail unless a figure meets it, as in "cohen_kappa >= 0.6" (repeatable)',
      (text, earlier: string[] = []) => [...earlier, text],
    );
  withCallOptions(withEvaluationOptions(command))
    .option('--json', 'print the figures as JSON')
    .action(async (file: string, flags: CalibrateFlags) => {
      const { calibrateFile } = await import('./calibrate.js');
      process.exitCode = await calibrateFile(file, flags);
    });
}
