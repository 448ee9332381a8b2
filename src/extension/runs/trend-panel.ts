import { commands, Disposable, ThemeIcon, ViewColumn, window, type WebviewPanel } from 'vscode';
import type { Experiment, TrendHost, TrendPage } from '../../../webview/trend/messages.js';
import { experimentOf } from '../../core/results/run-facts.js';
import { trendsOf } from '../../core/results/trend.js';
import { loadPage } from '../panels/page.js';
import type { Services } from '../services.js';
import { NO_RUNS, pickOne } from './pick-run.js';
import type { Node, RunTree } from './run-tree.js';

const VIEW_TYPE = 'evalpad.trend';

export function registerTrends(services: Services, tree: RunTree): Disposable {
  function load(panel: WebviewPanel, { root, name }: Experiment): void {
    const runs = async () => (await tree.runsOf(root)).filter((run) => experimentOf(run) === name);
    panel.iconPath = new ThemeIcon('graph-line');
    const page = loadPage<TrendPage, TrendHost>(panel, services.context.extensionUri, 'trend', {
      trends: async () => ({ experiment: { root, name }, trends: trendsOf(await runs()) }),
      async openRun(id) {
        const run = (await runs()).find((each) => each.id === id);
        if (run) await commands.executeCommand('evalpad.openRun', { root, run });
      },
    });
    const listener = tree.onDidChangeTreeData(() => void page.changed.asEvent());
    panel.onDidDispose(() => void listener.dispose());
  }

  async function pickExperiment(): Promise<Experiment> {
    const items = (await tree.experiments()).map((node) => ({ ...node, label: node.name }));
    return items.length === 1 ? items[0]! : pickOne(items, 'Plot the runs of', NO_RUNS);
  }

  return Disposable.from(
    services.command('evalpad.plotRuns', async (node?: Node) => {
      const experiment =
        node && 'run' in node
          ? { root: node.root, name: experimentOf(node.run) }
          : (node ?? (await pickExperiment()));
      load(
        window.createWebviewPanel(VIEW_TYPE, `Trend: ${experiment.name}`, ViewColumn.Active),
        experiment,
      );
    }),
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel, state?: { experiment?: Experiment }) {
        if (state?.experiment) load(panel, state.experiment);
        else panel.dispose();
        return Promise.resolve();
      },
    }),
  );
}
