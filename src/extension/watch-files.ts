import { workspace, type Disposable, type GlobPattern, type Uri } from 'vscode';

/** Hears of each file that is made, changed or deleted. */
export function watchFiles(pattern: GlobPattern, listener: (uri: Uri) => unknown): Disposable {
  const watcher = workspace.createFileSystemWatcher(pattern);
  watcher.onDidCreate(listener);
  watcher.onDidChange(listener);
  watcher.onDidDelete(listener);
  return watcher;
}
