import type { Command } from 'commander';
import { isError, ProblemError } from '../core/problem.js';
import type { RowRequest } from '../core/run/requests.js';
import {
  requestOf,
  wholeNumber,
  withEvaluationOptions,
  workspaceOf,
  type EvaluationFlags,
} from './options.js';
import { print, printJson, printNote, printProblems } from './terminal.js';

interface PreviewFlags extends EvaluationFlags {
  row: number;
  json?: boolean;
}

function requestText(sent: RowRequest): string {
  const title = `=== ${sent.role}: ${sent.name}${sent.swapped ? ', responses swapped' : ''}`;
  if ('reason' in sent) return `${title}\nNothing is sent. ${sent.reason}`;
  const { model, config, schema, tools, system, messages } = sent.request;
  const settings = Object.entries({ ...config, tools, schema }).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${JSON.stringify(value)}`,
  );
  return [
    title,
    `model: ${model || '(no judge chosen)'}`,
    ...settings,
    ...(system === undefined ? [] : ['--- system', system]),
    ...messages.flatMap(({ role, text }) => [`--- ${role}`, text]),
  ].join('\n');
}

async function preview(file: string, flags: PreviewFlags): Promise<void> {
  const { previewRow } = await import('../core/run/preview.js');
  const { DatasetScans } = await import('../core/dataset/scans.js');
  const scans = new DatasetScans();
  const ask = () =>
    previewRow(requestOf(file, flags), flags.row - 1, workspaceOf(flags, file), scans);
  let shown = await ask();
  // Columns bind for certain only once the whole dataset has been seen.
  if (shown.dataset && !shown.complete)
    shown = await scans.complete({ path: shown.dataset }).then(ask);
  if (!shown.row || shown.problems.some(isError)) throw new ProblemError(shown.problems);

  printProblems(shown.problems.filter(({ severity }) => severity === 'warning'));
  const requests = shown.plans.flatMap((plan) => plan.requests);
  if (flags.json) printJson({ requests });
  else if (requests.length > 0) print(requests.map(requestText).join('\n\n'));
  else printNote('There is no template here, so no prompt is sent.');
}

export function previewCommand(program: Command): void {
  const command = program
    .command('preview')
    .description('print the exact requests for one row, and send nothing')
    .argument('<file>')
    .option('--row <n>', 'the row, from 1', wholeNumber(1), 1);
  withEvaluationOptions(command).option('--json', 'print the requests as JSON').action(preview);
}
