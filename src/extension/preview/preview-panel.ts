import { basename, sep } from 'node:path';
import { commands, Disposable, ViewColumn, workspace, type Uri, type WebviewPanel } from 'vscode';
import type {
  Place,
  PreviewHost,
  PreviewPage,
  RowPreview,
} from '../../../webview/preview/messages.js';
import { fileKind } from '../../core/files/kinds.js';
import { errorProblem, messageOf, type Location } from '../../core/problem.js';
import { STORE_NAME } from '../../core/store/folder.js';
import { Coalescer } from '../coalescer.js';
import { setContext } from '../context-keys.js';
import { loadPage } from '../panels/page.js';
import { revealLocation } from '../problems.js';
import { rememberedRequest } from '../run/answers.js';
import { askUntilReady } from '../run/ask.js';
import type { Services } from '../services.js';
import { watchFiles } from '../watch-files.js';

/** How often the row count is renewed while the dataset is being scanned. */
const SCAN_POLL_MS = 500;

function failedPreview(row: number, error: unknown): RowPreview {
  const problems = [errorProblem('unexpected', messageOf(error))];
  return { row, rowCount: 0, complete: true, problems, steps: [], shortened: false };
}

export class PreviewPanel {
  private readonly page;
  private readonly updates = new Coalescer(() => this.update());
  private whole = false;
  private judging?: AbortController;

  constructor(
    private readonly services: Services,
    readonly panel: WebviewPanel,
    private place: Place,
  ) {
    this.page = loadPage<PreviewPage, PreviewHost>(
      panel,
      services.context.extensionUri,
      'preview',
      {
        refresh: () => this.refresh(),
        goTo: (row) => this.move({ ...this.place, row }),
        step: (rows) => this.step(rows),
        showWhole: () => {
          this.whole = true;
          this.refresh();
        },
        judge: () => void this.judge(),
        cancel: () => this.judging?.abort(),
        selectDataset: () => void commands.executeCommand('evalpad.selectDataset'),
        reveal: (location) => void this.reveal(location),
      },
    );
    const changed = ({ fsPath }: Uri) => {
      if (fileKind(fsPath) && !fsPath.includes(sep + STORE_NAME + sep)) this.refresh();
    };
    const listeners = Disposable.from(
      this.updates,
      watchFiles('**', changed),
      workspace.onDidChangeTextDocument(({ document }) => changed(document.uri)),
      workspace.onDidCloseTextDocument(({ uri }) => changed(uri)),
      services.workspaces.onDidChange(() => this.refresh()),
    );
    setContext('previewIsOpen', true);
    panel.onDidDispose(() => {
      setContext('previewIsOpen', false);
      listeners.dispose();
      this.judging?.abort();
    });
  }

  follow(file: string): void {
    if (file !== this.place.file) this.move({ ...this.place, file });
  }

  step(rows: number): void {
    this.move({ ...this.place, row: this.place.row + rows });
  }

  async judge(): Promise<void> {
    if (this.judging) return;
    const { services, place } = this;
    const { signal } = (this.judging = new AbortController());
    this.refresh();
    try {
      await askUntilReady(services, place.file, (request) =>
        services.engine.judgePreviewedRow(request, place.row, signal),
      );
    } catch (error) {
      if (!signal.aborted) services.showProblems(error);
    } finally {
      this.judging = undefined;
      this.refresh();
    }
  }

  private move({ file, row }: Place): void {
    this.place = { file, row: Math.max(0, row) };
    this.whole = false;
    this.judging?.abort();
    this.refresh();
  }

  private refresh(): void {
    this.updates.request(0);
  }

  private async update(): Promise<void> {
    const { services, place, panel } = this;
    panel.title = `Preview ${basename(place.file)}`;
    if (!panel.visible) return;
    const preview = await rememberedRequest(services, place.file)
      .then((request) => services.engine.previewPrompt(request, place.row, this.whole))
      .catch((error) => failedPreview(place.row, error));
    // The user has moved on, and the next update is already due.
    if (place !== this.place || this.updates.isDisposed) return;
    place.row = preview.row;
    void this.page.show.asEvent({ ...preview, ...place, judging: Boolean(this.judging) });
    if (!preview.complete) setTimeout(() => this.refresh(), SCAN_POLL_MS);
  }

  /** In the group before the preview's, so that the preview stays on view. */
  private async reveal(location: Location): Promise<void> {
    if (this.panel.active && this.panel.viewColumn !== ViewColumn.One) {
      await commands.executeCommand('workbench.action.focusPreviousGroup');
    }
    await revealLocation(location);
  }
}
