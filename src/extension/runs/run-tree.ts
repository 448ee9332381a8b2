import {
  EventEmitter,
  MarkdownString,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  type TreeDataProvider,
} from 'vscode';
import type { Problem } from '../../core/problem.js';
import { counted, formatCount, runTitle, summaryLine } from '../../core/report/format.js';
import { markdownText } from '../../core/report/markdown-text.js';
import { runCosts, runFacts } from '../../core/report/run-overview.js';
import { experimentOf, formatDate, headline } from '../../core/results/run-facts.js';
import { checkThresholds, isComplete } from '../../core/run/thresholds.js';
import type { RunManifest } from '../../core/store/manifest.js';
import type { RunsChange, Services } from '../services.js';

export interface RunNode {
  root: string;
  run: RunManifest;
}

export interface ExperimentNode {
  root: string;
  name: string;
  /** Newest first. */
  runs: RunManifest[];
}

export type Node = RunNode | ExperimentNode;

/** A run whose record cannot be read. All that can be done with it is to delete it. */
export interface DamagedNode {
  root: string;
  damage: Problem;
}

type Item = Node | DamagedNode;

interface Listing {
  runs: RunManifest[];
  damaged: Problem[];
}

function statusOf(run: RunManifest): { icon: string; colour?: string; words: string } {
  const progress = `${formatCount(run.finishedRows)} of ${counted(run.rowCount, 'row')}`;
  const stopped = `${run.status} after ${progress}`;
  if (run.status === 'running') return { icon: 'loading~spin', words: progress };
  if (run.status === 'failed')
    return { icon: 'error', colour: 'testing.iconErrored', words: stopped };
  if (run.status !== 'done') return { icon: 'debug-pause', words: stopped };
  const figures = headline(run);
  if (checkThresholds(run).some(({ verdict }) => verdict !== 'met')) {
    return { icon: 'error', colour: 'testing.iconFailed', words: `threshold missed · ${figures}` };
  }
  if (isComplete(run)) return { icon: 'pass', colour: 'testing.iconPassed', words: figures };
  return { icon: 'warning', colour: 'list.warningForeground', words: `${figures} · incomplete` };
}

function tooltipOf(run: RunManifest): MarkdownString {
  const scores = run.summaries.map((summary, i) => {
    const line = summaryLine(run.plan.metrics[i]!, summary, run.rowCount);
    return `**${markdownText(summary.name)}** ${markdownText(line)}`;
  });
  const facts = [...runFacts(run), `fingerprint ${run.fingerprint.slice(0, 12)}`, ...runCosts(run)];
  const title = `**${markdownText(runTitle(run))}** ${formatDate(run.startedAt)}`;
  const paragraphs = [[title], scores, facts.map((fact) => markdownText(fact))];
  return new MarkdownString(paragraphs.map((lines) => lines.join('  \n')).join('\n\n'));
}

function runItem(node: RunNode): TreeItem {
  const { root, run } = node;
  const { icon, colour, words } = statusOf(run);
  const date = formatDate(run.startedAt);
  const name = [run.name, run.plan.candidate?.name].filter(Boolean).join(' · ');
  return {
    id: JSON.stringify([root, run.id]),
    label: name || date,
    description: name ? `${words} · ${date}` : words,
    iconPath: new ThemeIcon(icon, colour ? new ThemeColor(colour) : undefined),
    contextValue: run.status === 'running' ? 'running' : 'run',
    command: { command: 'evalpad.openRun', title: 'Open Run', arguments: [node] },
  };
}

const damagedItem = ({ root, damage }: DamagedNode): TreeItem => ({
  id: JSON.stringify(['damaged', root, damage.subject]),
  label: 'Unreadable run',
  description: damage.subject,
  tooltip: damage.message,
  accessibilityInformation: { label: `Unreadable run. ${damage.message}` },
  iconPath: new ThemeIcon('warning', new ThemeColor('list.warningForeground')),
  contextValue: 'damaged',
});

/** The runs of every store in the window, under their experiments. */
export class RunTree implements TreeDataProvider<Item> {
  readonly changed = new EventEmitter<Node | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly stores = new Map<string, Promise<Listing>>();
  private readonly nodes = new Map<string, RunNode>();

  constructor(private readonly services: Services) {}

  /**
   * While the editor reloads an item, a command on it loses its argument. So the whole tree is
   * reloaded only when a store's list has really changed, and progress reloads just its own run.
   */
  async update({ root, runs }: RunsChange): Promise<void> {
    const listed = this.stores.get(root);
    if (!listed || runs.length === 0) return this.reload();
    const merge = (old: RunManifest[]) => [
      ...runs.filter(({ id }) => !old.some((run) => run.id === id)),
      ...old.map((run) => runs.find(({ id }) => id === run.id) ?? run),
    ];
    this.stores.set(
      root,
      listed.then((old) => ({ ...old, runs: merge(old.runs) })),
    );
    await listed;
    for (const run of runs) {
      const node = this.nodes.get(run.id);
      this.changed.fire(node && Object.assign(node, { run }));
    }
  }

  /** Reads again the stores that have been listed. */
  async reload(): Promise<void> {
    const roots = [...this.stores.keys()];
    const listings = () => Promise.all(roots.map((root) => this.listing(root)));
    const before = listings();
    this.stores.clear();
    const [old, now] = await Promise.all([before, listings()]);
    if (JSON.stringify(old) !== JSON.stringify(now)) this.changed.fire(undefined);
  }

  private listing(root: string): Promise<Listing> {
    const { engine, showProblems } = this.services;
    const listed =
      this.stores.get(root) ??
      engine.storedRuns(root).catch((error) => (showProblems(error), { runs: [], damaged: [] }));
    this.stores.set(root, listed);
    return listed;
  }

  async runsOf(root: string): Promise<RunManifest[]> {
    return (await this.listing(root)).runs;
  }

  /** The one with the newest run first. */
  async experiments(): Promise<ExperimentNode[]> {
    const nodes = new Map<string, ExperimentNode>();
    for (const root of this.services.workspaces.roots()) {
      for (const run of await this.runsOf(root)) {
        const name = experimentOf(run);
        const key = JSON.stringify([root, name]);
        if (!nodes.get(key)?.runs.push(run)) nodes.set(key, { root, name, runs: [run] });
      }
    }
    const newest = ({ runs }: ExperimentNode) => runs[0]!.startedAt;
    return [...nodes.values()].sort((a, b) => newest(b).localeCompare(newest(a)));
  }

  private async topLevel(): Promise<Item[]> {
    const items: Item[] = await this.experiments();
    for (const root of this.services.workspaces.roots()) {
      items.push(...(await this.listing(root)).damaged.map((damage) => ({ root, damage })));
    }
    return items;
  }

  getChildren(parent?: Item): Item[] | Promise<Item[]> {
    if (!parent) return this.topLevel();
    const nodes = 'runs' in parent ? parent.runs.map((run) => ({ root: parent.root, run })) : [];
    for (const node of nodes) this.nodes.set(node.run.id, node);
    return nodes;
  }

  getTreeItem(node: Item): TreeItem {
    if ('damage' in node) return damagedItem(node);
    if ('run' in node) return runItem(node);
    return {
      id: JSON.stringify(['experiment', node.root, node.name]),
      label: node.name,
      description: counted(node.runs.length, 'run'),
      iconPath: new ThemeIcon('beaker'),
      collapsibleState: TreeItemCollapsibleState.Expanded,
      contextValue: 'experiment',
    };
  }

  resolveTreeItem(item: TreeItem, node: Item): TreeItem {
    return 'run' in node ? { ...item, tooltip: tooltipOf(node.run) } : item;
  }
}
