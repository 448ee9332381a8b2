import { join, relative } from 'node:path';
import { Disposable, env, Uri, window, workspace, type FileRenameEvent } from 'vscode';
import { isDatasetPath } from '../../core/dataset/kinds.js';
import { fileKind } from '../../core/files/kinds.js';
import { isInside } from '../../core/paths.js';
import type { Location } from '../../core/problem.js';
import { givenFile } from '../active-file.js';
import { Coalescer } from '../coalescer.js';
import { setContext } from '../context-keys.js';
import { revealLocation } from '../problems.js';
import type { Services } from '../services.js';
import { insertAtCursor } from '../insert.js';
import { DATASET_GLOB, isInSkippedFolder, mayBeDataset } from './dataset-files.js';
import { DatasetTree, type ColumnNode } from './dataset-tree.js';
import { pickDataset } from './pick-dataset.js';
import { datasetStatusItem } from './status-item.js';

/** A click in the view must not type into the dataset, or into whatever else is open. */
async function insertPlaceholder({ engine }: Services, { names }: ColumnNode): Promise<void> {
  const placeholder = await engine.placeholderFor(names);
  const editor = [window.activeTextEditor, ...window.visibleTextEditors].find((each) => {
    const kind = each?.document.uri.scheme === 'file' && fileKind(each.document.uri.fsPath);
    return kind === 'metric' || kind === 'candidate' || each?.document.isUntitled;
  });
  if (editor) return insertAtCursor(editor, placeholder);
  await env.clipboard.writeText(placeholder);
  window.setStatusBarMessage(
    `Copied ${placeholder}, as no template is open to insert it in.`,
    4000,
  );
}

/** The selection follows its file through a rename or a move, and ends when the file is deleted. */
function followSelectedFile({ selection }: Services): Disposable {
  const within = (uri: Uri) => selection.path !== undefined && isInside(uri.fsPath, selection.path);
  const renamed = ({ files }: FileRenameEvent) => {
    const move = files.find(({ oldUri }) => within(oldUri));
    if (move)
      selection.set(join(move.newUri.fsPath, relative(move.oldUri.fsPath, selection.path!)));
  };
  return Disposable.from(
    workspace.onDidRenameFiles(renamed),
    workspace.onDidDeleteFiles(({ files }) => files.some(within) && selection.set(undefined)),
  );
}

function datasetsView(services: Services): Disposable {
  const tree = new DatasetTree(services);
  const refreshing = new Coalescer(() => tree.refresh());
  const search = () => {
    tree.forgetFiles();
    refreshing.request(300);
  };
  const isListed = ({ scheme, fsPath }: Uri) =>
    scheme === 'file' &&
    (fsPath === services.selection.path || (mayBeDataset(fsPath) && !isInSkippedFolder(fsPath)));
  const watcher = workspace.createFileSystemWatcher(DATASET_GLOB);
  return Disposable.from(
    window.createTreeView('evalpad.datasets', { treeDataProvider: tree }),
    tree,
    refreshing,
    watcher,
    watcher.onDidCreate((uri) => isListed(uri) && search()),
    watcher.onDidDelete((uri) => isListed(uri) && search()),
    watcher.onDidChange((uri) => isListed(uri) && refreshing.request(1000)),
    workspace.onDidChangeTextDocument(
      ({ document }) => isListed(document.uri) && refreshing.request(1000),
    ),
    workspace.onDidChangeWorkspaceFolders(search),
    workspace.onDidRenameFiles(search),
    workspace.onDidDeleteFiles(search),
    services.selection.onDidChange(() => tree.refresh()),
    services.command('evalpad.refreshDatasets', search),
  );
}

export function registerDatasets(services: Services): Disposable {
  const { selection, command } = services;
  const publish = () => {
    setContext('selectedDataset', [selection.path]);
    setContext('hasSelectedDataset', Boolean(selection.path));
  };
  publish();
  return Disposable.from(
    datasetsView(services),
    datasetStatusItem(selection),
    followSelectedFile(services),
    selection.onDidChange(publish),
    command('evalpad.selectDataset', async (argument?: unknown) => {
      const given = givenFile(argument);
      selection.set(given && isDatasetPath(given) ? given : await pickDataset(services));
    }),
    command('evalpad.deselectDataset', () => selection.set(undefined)),
    command('evalpad.openDataset', (node: unknown) => revealLocation({ file: givenFile(node)! })),
    command('evalpad.insertPlaceholder', (node: ColumnNode) => insertPlaceholder(services, node)),
    command('evalpad.goTo', (location: Location) => revealLocation(location)),
  );
}
