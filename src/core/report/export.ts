import { mkdir, stat } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { isLabelsPath, isOwnFile } from '../files/kinds.js';
import { messageOf, ProblemError, problemError } from '../problem.js';
import { replaceFile } from '../replace-file.js';
import type { Plan } from '../run/plan.js';
import type { Store } from '../store/store.js';
import type { StoredRun } from '../store/stored-run.js';

type Format = () => Promise<{ write: (runs: StoredRun[]) => AsyncGenerator<string> }>;

const FORMATS = new Map<string, Format>([
  ['.jsonl', () => import('./jsonl.js')],
  ['.csv', () => import('./csv.js')],
  ['.html', () => import('./html.js')],
  ['.md', () => import('./markdown.js')],
  ['.xml', () => import('./junit.js')],
]);

const refusal = (file: string, message: string) => problemError('bad-output', message, { file });

function formatOf(path: string): Format {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (format) return format;
  throw refusal(path, `An output file must end in one of ${[...FORMATS.keys()].join(', ')}.`);
}

/** The same for two paths to one file, whatever their links or letter case. */
async function identity(path: string): Promise<string> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats ? `${stats.dev}:${stats.ino}` : path;
}

/** Refuses a path that would overwrite the user's own work, or that cannot be written. */
export async function checkExportPath(path: string, plans: Plan[]): Promise<void> {
  formatOf(path);
  const inputs = await Promise.all(plans.map(({ dataset }) => identity(dataset)));
  if (isOwnFile(path) || isLabelsPath(path) || inputs.includes(await identity(path))) {
    throw refusal(path, 'Results are never written over an input or a labels file. Name another.');
  }
  if ((await stat(path).catch(() => undefined))?.isDirectory())
    throw refusal(path, 'This is a folder.');
  await mkdir(dirname(path), { recursive: true }).catch((error) => {
    throw refusal(path, `Cannot write: ${messageOf(error)}`);
  });
}

/** Writes runs in the format that the path's extension names. The file appears whole or not at all. */
export async function exportRuns(store: Store, references: string[], path: string): Promise<void> {
  const runs = await Promise.all(references.map((reference) => store.openRun(reference)));
  await checkExportPath(
    path,
    runs.map(({ manifest }) => manifest.plan),
  );
  const { write } = await formatOf(path)();
  try {
    await replaceFile(path, write(runs));
  } catch (error) {
    throw error instanceof ProblemError
      ? error
      : refusal(path, `Cannot write: ${messageOf(error)}`);
  }
}
