import { Disposable, Uri, ViewColumn, window, type WebviewPanel } from 'vscode';
import type { Origin } from '../../../webview/customize/messages.js';
import { revealLocation } from '../problems.js';
import type { Services } from '../services.js';
import { draftKey, showForm } from './form-panel.js';

const VIEW_TYPE = 'evalpad.customize';

export function registerCustomize(services: Services): Disposable {
  const panels = new Map<string, WebviewPanel>();

  function adopt(panel: WebviewPanel, origin: Origin): void {
    // A restored tab is handed over only when it is first shown, perhaps after a newer one opened.
    panels.get(draftKey(origin))?.dispose();
    panels.set(draftKey(origin), panel);
    panel.onDidDispose(() => panels.delete(draftKey(origin)));
    showForm(services, panel, origin);
  }

  async function open({ name, file }: Origin): Promise<void> {
    const origin = { name, file };
    const form = await services.engine.metricForm(origin);
    if (!form && file) return revealLocation({ file });
    const known = panels.get(draftKey(origin));
    if (known) return known.reveal();
    const title = name ? `Customize ${name}` : 'New Metric';
    adopt(window.createWebviewPanel(VIEW_TYPE, title, ViewColumn.Active), origin);
  }

  return Disposable.from(
    // The address of a predefined template's tab has its name as the query.
    services.command('evalpad.customizeTemplate', (given: Origin | Uri = {}) =>
      open(given instanceof Uri ? { name: given.query } : given),
    ),
    services.command('evalpad.newMetric', () => open({})),
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel, origin: Origin | undefined) {
        if (origin) adopt(panel, origin);
        else panel.dispose();
        return Promise.resolve();
      },
    }),
  );
}
