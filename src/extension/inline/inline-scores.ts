import {
  Disposable,
  Hover,
  languages,
  MarkdownString,
  Position,
  Range,
  Selection,
  TextEditorRevealType,
  window,
  workspace,
  ConfigurationTarget,
  type TextDocument,
} from 'vscode';
import { fileKind } from '../../core/files/kinds.js';
import { DATASET_GLOB, mayBeDataset } from '../datasets/dataset-files.js';
import type { Services } from '../services.js';
import { ChipPainter } from './chip-painter.js';
import { ScoredDocument } from './scored-document.js';

const SETTING = 'evalpad.inlineScores';

const isEnabled = () => workspace.getConfiguration().get<boolean>(SETTING);

async function goToLowRow({ engine }: Services, step: 1 | -1): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) return;
  const { document, selection } = editor;
  const line = await engine.nextLowRow(document.uri.fsPath, selection.active.line + 1, step);
  if (line === undefined) {
    window.setStatusBarMessage('No row here has a low score or is unscored.', 4000);
    return;
  }
  const start = new Position(line - 1, 0);
  editor.selection = new Selection(start, start);
  editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

export function registerInlineScores(services: Services): Disposable {
  const painter = new ChipPainter();
  const documents = new Map<TextDocument, ScoredDocument>();
  let isLabelling = false;

  function release(document: TextDocument) {
    documents.get(document)?.dispose();
    documents.delete(document);
  }

  function updateVisible(delay = 0) {
    if (isLabelling || !isEnabled()) return [...documents.keys()].forEach(release);
    for (const { document } of window.visibleTextEditors) {
      const { scheme, fsPath } = document.uri;
      const wanted =
        scheme === 'file' && mayBeDataset(fsPath) && services.workspaces.hasStore(fsPath);
      if (wanted && !documents.has(document)) {
        documents.set(document, new ScoredDocument(document, services, painter));
      }
      documents.get(document)?.update(delay);
    }
  }

  async function provideHover(document: TextDocument, { line, character }: Position) {
    // The scores stand before the first character. The rest of the row is the user's to hover.
    if (character > 1 || !documents.has(document)) return undefined;
    const texts = await services.engine.explainScores(document.uri.fsPath, line + 1);
    const contents = texts.map((text) => new MarkdownString(text));
    return texts.length > 0 ? new Hover(contents, new Range(line, 0, line, 1)) : undefined;
  }

  updateVisible();
  return Disposable.from(
    painter,
    window.onDidChangeVisibleTextEditors(() => updateVisible()),
    window.onDidChangeTextEditorVisibleRanges(({ textEditor }) =>
      documents.get(textEditor.document)?.scrolled(textEditor),
    ),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const kind = contentChanges.length > 0 && fileKind(document.uri.fsPath);
      if (kind === 'dataset') documents.get(document)?.update(60);
      else if (kind) updateVisible(300);
    }),
    workspace.onDidCloseTextDocument(release),
    workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration(SETTING) && updateVisible(),
    ),
    services.runChanges.event(({ runs }) => {
      if (runs.some((run) => run.finishedRows === 0)) documents.forEach((it) => it.resetWidths());
      updateVisible();
    }),
    services.labelling.event((is) => {
      if (is === isLabelling) return;
      isLabelling = is;
      updateVisible();
    }),
    languages.registerHoverProvider({ scheme: 'file', pattern: DATASET_GLOB }, { provideHover }),
    services.command('evalpad.nextLowRow', () => goToLowRow(services, 1)),
    services.command('evalpad.previousLowRow', () => goToLowRow(services, -1)),
    services.command('evalpad.toggleInlineScores', () =>
      workspace.getConfiguration().update(SETTING, !isEnabled(), ConfigurationTarget.Global),
    ),
  );
}
