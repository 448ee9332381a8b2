import { window, type QuickPickItem } from 'vscode';
import { problemError } from '../../core/problem.js';
import { runTitle } from '../../core/report/format.js';
import { formatDate, headline } from '../../core/results/run-facts.js';
import { answered } from '../answered.js';
import type { RunNode, RunTree } from './run-tree.js';

export function pickOne<Item extends QuickPickItem>(items: Item[], title: string, none: string) {
  if (items.length === 0) throw problemError('no-runs', none, { severity: 'warning' });
  return answered(window.showQuickPick(items, { title, matchOnDescription: true }));
}

export const NO_RUNS = 'There are no runs yet. Run an evaluation first.';

/** With `beside`, one of the other runs of its store, those of its own experiment first. */
export async function pickRun(tree: RunTree, title: string, beside?: RunNode): Promise<RunNode> {
  const experiments = (await tree.experiments()).filter(
    ({ root }) => root === (beside?.root ?? root),
  );
  const isOwn = ({ runs }: (typeof experiments)[0]) => runs.some(({ id }) => id === beside?.run.id);
  const items = experiments
    .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)))
    .flatMap(({ root, runs }) => runs.map((run) => ({ root, run })))
    .filter(({ run }) => run.id !== beside?.run.id)
    .map((node) => ({
      label: runTitle(node.run),
      description: formatDate(node.run.startedAt),
      detail: headline(node.run),
      node,
    }));
  return (await pickOne(items, title, beside ? 'There is no other run to compare with.' : NO_RUNS))
    .node;
}
