import { workspace, WorkspaceEdit } from 'vscode';
import { problemError, type TextEdit } from '../core/problem.js';
import { editorRange } from './ranges.js';

/** An edit that can be undone. It is saved, unless that would save the user's other edits too. */
export async function applyEdits(file: string, edits: TextEdit[]): Promise<void> {
  const document = await workspace.openTextDocument(file);
  const wasDirty = document.isDirty;
  const edit = new WorkspaceEdit();
  for (const { range, text } of edits) edit.replace(document.uri, editorRange(range), text);
  if (!(await workspace.applyEdit(edit))) {
    throw problemError('edit-refused', 'The file could not be edited.', { file });
  }
  if (!wasDirty) await document.save();
}
