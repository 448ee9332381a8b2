import { realpath } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { DATASET_EXTENSIONS, isDatasetPath } from '../dataset/kinds.js';
import type { Location, Problem } from '../problem.js';
import type { Workspace } from '../workspace.js';
import { DefinitionFile } from './definition-file.js';
import { errorAt, isConsented } from './evaluation.js';
import { fileKind } from './kinds.js';
import { projectFiles, readCurrent } from './project-files.js';

export const pathFrom = (file: string, written: string): string =>
  resolve(dirname(file), written.replaceAll('\\', '/'));

/** The first eval file that names a dataset and lists this metric or candidate. */
export async function evalFileListing(path: string, workspace: Workspace) {
  for (const other of await projectFiles(workspace)) {
    if (fileKind(other) !== 'eval') continue;
    const file = new DefinitionFile(
      other,
      await readCurrent(other, workspace).catch(() => ''),
      'eval',
    );
    const { dataset, metrics = [], candidates = [], baseline = [] } = file.keys;
    const listed = [metrics, candidates, baseline]
      .flat()
      .map((entry) =>
        typeof entry === 'string' ? entry : String(entry.metric ?? entry.candidate),
      );
    if (dataset && listed.some((written) => pathFrom(other, written) === path)) return file;
  }
  return undefined;
}

/** The dataset that a file's `dataset` key names, once it is known to be safe to read. */
export async function namedDataset(
  file: DefinitionFile,
  workspace: Workspace,
  at: Location = file.valueAt(['dataset']),
): Promise<string | Problem> {
  const written = file.keys.dataset as string;
  const path = pathFrom(file.file, written);
  if (!isDatasetPath(path)) {
    return errorAt(
      at,
      'bad-dataset',
      `A dataset must end in one of ${DATASET_EXTENSIONS.join(', ')}.`,
    );
  }
  const unsaved = workspace.unsaved?.[path] === undefined ? undefined : path;
  // A network path is not even looked up without consent, since that would reach its host.
  const isRemote = path.startsWith('\\\\') && !path.startsWith(workspace.root);
  const real = isRemote ? path : await realpath(path).catch(() => unsaved);
  if (!real)
    return errorAt(at, 'missing-dataset', `There is no file "${written}".`, { subject: path });
  const inside = relative(await realpath(workspace.root).catch(() => workspace.root), real);
  const isOutside = isAbsolute(inside) || inside.split(sep)[0] === '..';
  if (!isOutside || isConsented(workspace, real) || workspace.selectedDataset === path) return path;
  const message = `${real} is outside the project, so reading it needs your consent.`;
  return errorAt(at, 'needs-consent', message, { subject: real });
}
