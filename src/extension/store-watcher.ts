import { Disposable, RelativePattern, workspace, type WorkspaceFolder } from 'vscode';
import { STORE_NAME } from '../core/store/folder.js';
import { Coalescer } from './coalescer.js';
import type { Services } from './services.js';
import { watchFiles } from './watch-files.js';

const MANIFESTS = `${STORE_NAME}/runs/*/manifest.json`;

function watchStore(folder: WorkspaceFolder, { runChanges }: Services): Disposable {
  const root = folder.uri.fsPath;
  const announcing = new Coalescer(() => runChanges.fire({ root, runs: [] }));
  let isOwnRunGoing = false;
  const changed = () => isOwnRunGoing || announcing.request(500);
  return Disposable.from(
    announcing,
    watchFiles(new RelativePattern(folder, MANIFESTS), changed),
    runChanges.event((change) => {
      if (change.root === root) isOwnRunGoing = change.runs.some((run) => run.status === 'running');
    }),
  );
}

/** Announces the runs that the command, or another window, makes in this window's folders. */
export function registerStoreWatcher(services: Services): Disposable {
  const watchAll = () =>
    Disposable.from(...(workspace.workspaceFolders ?? []).map((it) => watchStore(it, services)));
  let watchers = watchAll();
  return Disposable.from(
    workspace.onDidChangeWorkspaceFolders(() => {
      watchers.dispose();
      watchers = watchAll();
    }),
    { dispose: () => void watchers.dispose() },
  );
}
