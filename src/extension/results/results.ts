import { Disposable, ViewColumn, window, type WebviewPanel } from 'vscode';
import type { TabName } from '../../../webview/results/messages.js';
import type { RunSource } from '../../core/results/types.js';
import type { Services } from '../services.js';
import { ResultsPanel, type OwnRuns } from './results-panel.js';
import { registerWholeTexts } from './whole-text.js';

const VIEW_TYPE = 'evalpad.results';

/** One panel shows whichever runs were asked for last, so that running again opens no more tabs. */
export function registerResults(services: Services): Disposable {
  const ownRuns: OwnRuns = new Map();
  let current: ResultsPanel | undefined;

  function adopt(panel: WebviewPanel, source: RunSource): ResultsPanel {
    panel.onDidDispose(() => (current = undefined));
    return (current = new ResultsPanel(panel, source, ownRuns, services));
  }

  function show(root: string, runIds: string[], options?: { tab?: TabName; focus?: boolean }) {
    const source = { root, runIds };
    const preserveFocus = !options?.focus;
    const viewColumn = window.tabGroups.activeTabGroup.activeTab
      ? ViewColumn.Beside
      : ViewColumn.Active;
    current?.panel.reveal(undefined, preserveFocus);
    const create = () =>
      window.createWebviewPanel(VIEW_TYPE, 'Results', { viewColumn, preserveFocus });
    (current ?? adopt(create(), source)).show(source, options?.tab);
  }

  return Disposable.from(
    services.command('evalpad.showResults', show),
    services.runChanges.event((change) => {
      for (const { id, status } of change.runs) {
        if (status === 'running') ownRuns.set(id, change.wait ?? ownRuns.get(id));
        else ownRuns.delete(id);
      }
      current?.storeChanged(change);
    }),
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel, state?: { source?: RunSource }) {
        // A hidden tab is restored only when it is shown, by when another may have been opened.
        if (current || !state?.source) panel.dispose();
        else adopt(panel, state.source).show(state.source);
        return Promise.resolve();
      },
    }),
    registerWholeTexts(services),
  );
}
