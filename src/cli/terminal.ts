import { relative } from 'node:path';
import { isInside } from '../core/paths.js';
import { formatProblem, type Problem } from '../core/problem.js';
import { inert } from '../core/report/terminal-text.js';

/** What to do about a problem here, where the editor would ask instead. */
const ADVICE: Record<string, (problem: Problem) => string> = {
  'no-dataset': () => 'Pass --dataset FILE.',
  'no-metrics': () => 'Pass --metric NAME; `evalpad templates` lists the names.',
  'no-judge': () => 'Pass --judge provider/model, or set EVALPAD_JUDGE or GEMINI_API_KEY.',
  'no-labels': ({ suggestions }) =>
    suggestions ? `Pass --human COLUMN, one of: ${suggestions.join(', ')}.` : '',
  'which-metric': () => 'Pass --metric to say which.',
  'no-bucket': () => 'Pass --bucket gs://BUCKET, or set EVALPAD_BUCKET.',
  'unsupported-metric': () => 'Pass --skip-unsupported to go on without it.',
  'needs-consent': () => 'Pass --allow-outside to agree.',
  'unknown-column': (problem) => `To read another column, pass ${mapFlag(problem)}.`,
  'no-responses': (problem) =>
    `Pass ${mapFlag(problem)}, or --model provider/model to generate the responses.`,
};

const mapFlag = ({ subject = 'NAME', suggestions = [] }: Problem) => {
  const mapping = `${subject}=${suggestions[0] ?? 'COLUMN'}`;
  return `--map ${/\s/.test(mapping) ? `"${mapping}"` : mapping}`;
};

export const print = (text: string): void => void process.stdout.write(`${inert(text)}\n`);

export const printNote = (text: string): void => void process.stderr.write(`${inert(text)}\n`);

export function printJson(value: unknown): void {
  const escape = (control: string) => `\\u00${control.charCodeAt(0).toString(16)}`;
  print(JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, escape));
}

export const shortPath = (path: string): string =>
  (isInside(process.cwd(), path) && relative(process.cwd(), path)) || path;

export function printProblems(problems: Problem[]): void {
  for (const problem of problems) {
    const advice = ADVICE[problem.code]?.(problem);
    printNote([formatProblem(problem, shortPath), advice].filter(Boolean).join(' '));
  }
}
