import { SnippetString, window, type TextEditor } from 'vscode';

/** Types the text over the selection, and gives the editor the focus so that typing can go on. */
export async function insertAtCursor(editor: TextEditor, text: string): Promise<void> {
  const focused = await window.showTextDocument(editor.document, editor.viewColumn);
  await focused.insertSnippet(new SnippetString().appendText(text));
}
