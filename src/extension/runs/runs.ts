import { Disposable, window, workspace } from 'vscode';
import type { Services } from '../services.js';
import { runCommands } from './run-commands.js';
import { RunTree } from './run-tree.js';
import { registerTrends } from './trend-panel.js';

export function registerRuns(services: Services): Disposable {
  const tree = new RunTree(services);
  const actions = { ...runCommands(services, tree), refreshRuns: () => tree.reload() };
  return Disposable.from(
    tree.changed,
    window.createTreeView('evalpad.runs', { treeDataProvider: tree, canSelectMany: true }),
    services.runChanges.event((change) => tree.update(change)),
    workspace.onDidChangeWorkspaceFolders(() => tree.changed.fire(undefined)),
    registerTrends(services, tree),
    ...Object.entries(actions).map(([name, run]) => services.command(`evalpad.${name}`, run)),
  );
}
