import { basename, dirname } from 'node:path';
import { workspace, type Uri } from 'vscode';
import { DATASET_EXTENSIONS, isDatasetPath } from '../../core/dataset/kinds.js';
import type { ListedDataset } from '../../engine/datasets-service.js';
import type { Services } from '../services.js';

export const DATASET_GLOB = `**/*{${DATASET_EXTENSIONS.join(',')}}`;

/** Dependencies and build output. Hidden folders, such as the store, are skipped too. */
const SKIPPED_FOLDERS = ['node_modules', 'site-packages', 'venv', 'dist', 'coverage'];

export const isInSkippedFolder = (path: string): boolean =>
  workspace
    .asRelativePath(path, false)
    .split('/')
    .some((name) => name.startsWith('.') || SKIPPED_FOLDERS.includes(name));

const MOST_FILES = 1000;

export const findProjectFiles = (glob: string): Thenable<Uri[]> =>
  workspace.findFiles(glob, `**/{.*,${SKIPPED_FOLDERS.join()}}/**`, MOST_FILES);

const NOT_DATA =
  /^\.|\.labels\.jsonl$|(^|[.-])(package|lock|[jt]sconfig|composer|deno|manifest|config|settings|schema)([.-].*)?\.json$/i;

/** By its name alone. Any other file with a dataset's ending can still be selected by hand. */
export const mayBeDataset = (path: string): boolean =>
  isDatasetPath(path) && !NOT_DATA.test(basename(path));

export async function findDatasetFiles(): Promise<string[]> {
  // Found apart, so that a tree full of JSON cannot crowd out the other kinds.
  const found = await Promise.all(
    DATASET_EXTENSIONS.map((ending) => findProjectFiles(`**/*${ending}`)),
  );
  return found
    .flat()
    .map((uri) => uri.fsPath)
    .filter(mayBeDataset)
    .sort();
}

/** Those of the files that hold rows, after the selected dataset if that is not among them. */
export async function describeDatasets(
  { engine, selection }: Services,
  files: string[],
): Promise<ListedDataset[]> {
  const listed = files.length > 0 ? await engine.listDatasets(files) : [];
  const { path } = selection;
  return path && !listed.some((each) => each.path === path) ? [{ path }, ...listed] : listed;
}

export function folderLabel(path: string): string {
  const folder = dirname(workspace.asRelativePath(path));
  return folder === '.' ? '' : folder;
}
