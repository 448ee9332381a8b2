import { dirname, join, parse } from 'node:path';
import { commands, env, Uri, window } from 'vscode';
import { counted, runTitle } from '../../core/report/format.js';
import { formatDate } from '../../core/results/run-facts.js';
import type { RunSource } from '../../core/results/types.js';
import { answered } from '../answered.js';
import { withoutLinks } from '../problems.js';
import type { Services } from '../services.js';
import { pickOne, pickRun } from './pick-run.js';
import type { DamagedNode, Node, RunNode, RunTree } from './run-tree.js';

const FORMATS = [
  { label: 'HTML report', description: 'One file, with the charts', extension: 'html' },
  { label: 'CSV', description: 'Every row, for a spreadsheet', extension: 'csv' },
  { label: 'JSON Lines', description: 'Every row, for code', extension: 'jsonl' },
  { label: 'Markdown', description: 'For a pull request', extension: 'md' },
  { label: 'JUnit XML', description: 'For a CI system', extension: 'xml' },
];

const KEPT_BY_DEFAULT = 20;

/** A tree item, the runs of the results page, or nothing when the palette was used. */
type Target = Node | RunSource | undefined;

const isRun = (node: Node): node is RunNode => 'run' in node;

export function runCommands(services: Services, tree: RunTree) {
  const { engine } = services;
  const changed = (root: string) => services.runChanges.fire({ root, runs: [] });

  async function runOf(target: Target, title: string): Promise<RunNode> {
    if (target && 'run' in target) return target;
    const id = target && 'runIds' in target ? target.runIds.at(-1) : undefined;
    const run = target && (await tree.runsOf(target.root)).find((each) => each.id === id);
    return target && run ? { root: target.root, run } : pickRun(tree, title);
  }

  /** The run with the candidates that were run beside it. */
  async function groupOf({ root, run }: RunNode): Promise<RunSource> {
    const group = (await tree.runsOf(root)).filter(({ group }) => group === run.group);
    return { root, runIds: group.map(({ id }) => id) };
  }

  const confirm = (message: string, detail: string) =>
    answered(window.showWarningMessage(withoutLinks(message), { modal: true, detail }, 'Delete'));

  return {
    async openRun(target: Target) {
      const { root, runIds } = await groupOf(await runOf(target, 'Open a run'));
      await commands.executeCommand('evalpad.showResults', root, runIds, { focus: !target });
    },

    /** The newer run against the older. */
    async compareRuns(target: Target, selected: Node[] = []) {
      const first = await runOf(target, 'Compare runs: choose the first');
      const others = selected.filter(isRun).filter(({ run }) => run.id !== first.run.id);
      const second =
        others.length === 1 && others[0]!.root === first.root
          ? others[0]!
          : await pickRun(tree, `Compare ${runTitle(first.run)} with`, first);
      const runs = [first.run, second.run].sort(
        (a, b) => a.startedAt.localeCompare(b.startedAt) || a.id.localeCompare(b.id),
      );
      const options = { tab: 'compare', focus: true };
      await commands.executeCommand(
        'evalpad.showResults',
        first.root,
        runs.map(({ id }) => id),
        options,
      );
    },

    async renameRun(target: Target) {
      const { root, run } = await runOf(target, 'Name a run');
      const prompt = 'A named run is never pruned. Leave this empty to remove the name.';
      const name = await answered(
        window.showInputBox({ title: 'Name the run', value: run.name, prompt }),
      );
      await engine.renameRun(root, run.id, name.trim());
      changed(root);
    },

    async deleteRun(target: Target | DamagedNode, selected: Node[] = []) {
      if (target && 'damage' in target) {
        const { root, damage } = target;
        await confirm('Delete this unreadable run?', damage.message);
        return engine.deleteRun(root, damage.subject!).finally(() => changed(root));
      }
      const nodes =
        selected.length > 1 ? selected.filter(isRun) : [await runOf(target, 'Delete a run')];
      const [{ run }] = nodes as [RunNode];
      const one = `the run of ${runTitle(run)} from ${formatDate(run.startedAt)}`;
      const what = nodes.length > 1 ? counted(nodes.length, 'run') : one;
      await confirm(`Delete ${what}?`, 'This cannot be undone. Cached replies are kept.');
      for (const { root, run } of nodes)
        await engine.deleteRun(root, run.id).finally(() => changed(root));
    },

    async pruneRuns() {
      const keep = await answered(
        window.showInputBox({
          title: 'Prune old runs',
          prompt: 'How many of the newest runs should be kept? Named runs are kept too.',
          value: String(KEPT_BY_DEFAULT),
          validateInput: (text) =>
            /^\d+$/.test(text.trim()) ? undefined : 'Enter a whole number.',
        }),
      );
      const question = `Delete every unnamed run but the newest ${Number(keep)}?`;
      await confirm(question, 'This cannot be undone. Cached replies are kept.');
      let count = 0;
      for (const root of services.workspaces.roots()) {
        count += (await engine.pruneRuns(root, Number(keep))).length;
        changed(root);
      }
      void window.showInformationMessage(`Deleted ${counted(count, 'run')}.`);
    },

    async exportRun(target: Target) {
      const node = await runOf(target, 'Export a run');
      const source = target && 'runIds' in target ? target : await groupOf(node);
      const { label, extension } = await pickOne(FORMATS, 'Export as', '');
      const { file } = node.run.plan;
      const suggested = join(
        dirname(file),
        `${parse(file).name.split('.')[0]}.results.${extension}`,
      );
      const options = { defaultUri: Uri.file(suggested), filters: { [label]: [extension] } };
      const uri = await answered(window.showSaveDialog(options));
      await window.withProgress({ location: { viewId: 'evalpad.runs' } }, () =>
        engine.exportResults(source, uri.fsPath),
      );
      const message = withoutLinks(`Exported to ${parse(uri.fsPath).base}.`);
      const inBrowser = extension === 'html' && !env.remoteName;
      void window
        .showInformationMessage(message, 'Open')
        .then(
          (open) =>
            open &&
            (inBrowser ? env.openExternal(uri) : commands.executeCommand('vscode.open', uri)),
        );
    },
  };
}
