import { workspace, type Disposable, type TextDocument } from 'vscode';
import type { BufferChanges, BufferEdit } from '../../core/buffers.js';

/** Past this many edits, sending the text again is cheaper than replaying them. */
const MAX_EDITS = 200;

/** Sends each unsaved file to a process once, and from then on only its edits. */
export class UnsavedBuffers implements Disposable {
  private sent = new Map<TextDocument, { edits: BufferEdit[]; eol: number }>();

  private readonly listener = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    const buffer = this.sent.get(document);
    if (!buffer) return;
    // A change of line endings moves every offset, and is reported as no edit at all.
    if (
      buffer.eol !== Number(document.eol) ||
      buffer.edits.length + contentChanges.length > MAX_EDITS
    ) {
      this.sent.delete(document);
      return;
    }
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      buffer.edits.push({ offset: rangeOffset, length: rangeLength, text });
    }
  });

  constructor(private readonly isRead: (path: string) => boolean) {}

  takeChanges(): BufferChanges {
    const documents = workspace.textDocuments.filter(
      ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && this.isRead(uri.fsPath),
    );
    const changes: BufferChanges = {};
    for (const document of documents) {
      changes[document.uri.fsPath] = this.sent.get(document)?.edits ?? document.getText();
    }
    this.sent = new Map(documents.map((document) => [document, { edits: [], eol: document.eol }]));
    return changes;
  }

  /** For a process that has just started, and so holds no text. */
  reset(): void {
    this.sent.clear();
  }

  dispose(): void {
    this.listener.dispose();
  }
}
