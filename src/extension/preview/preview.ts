import { Disposable, ViewColumn, window, type WebviewPanel } from 'vscode';
import type { Place } from '../../../webview/preview/messages.js';
import { fileKind, isDefinitionKind } from '../../core/files/kinds.js';
import { problemError } from '../../core/problem.js';
import { targetFile } from '../active-file.js';
import type { Services } from '../services.js';
import { PreviewPanel } from './preview-panel.js';

const VIEW_TYPE = 'evalpad.preview';

function previewable(argument?: unknown): string | undefined {
  const file = targetFile(argument);
  return file && isDefinitionKind(fileKind(file)) ? file : undefined;
}

/** One preview for the window, which follows the active metric, candidate or eval file. */
export function registerPreview(services: Services): Disposable {
  let current: PreviewPanel | undefined;

  function adopt(panel: WebviewPanel, place: Place): void {
    current = new PreviewPanel(services, panel, place);
    panel.onDidDispose(() => (current = undefined));
  }

  function open(argument?: unknown): void {
    const file = previewable(argument);
    if (current) {
      if (file) current.follow(file);
      // With no file to edit, the user wants the preview itself.
      return current.panel.reveal(undefined, Boolean(file));
    }
    if (!file) {
      throw problemError('no-template', 'Open a metric, candidate or eval file to preview.');
    }
    const beside = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    const panel = window.createWebviewPanel(VIEW_TYPE, 'Preview', beside, {
      enableFindWidget: true,
    });
    adopt(panel, { file, row: 0 });
  }

  return Disposable.from(
    services.command('evalpad.previewPrompt', open),
    services.command('evalpad.previewNextRow', () => current?.step(1)),
    services.command('evalpad.previewPreviousRow', () => current?.step(-1)),
    services.command('evalpad.judgePreviewedRow', () => {
      if (!current) open();
      return current?.judge();
    }),
    window.onDidChangeActiveTextEditor((editor) => {
      const file = editor && previewable(editor.document.uri);
      if (file) current?.follow(file);
    }),
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel, place: Place | undefined) {
        if (place && !current) adopt(panel, place);
        else panel.dispose();
        return Promise.resolve();
      },
    }),
  );
}
