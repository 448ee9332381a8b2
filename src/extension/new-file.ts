import { Uri, window, workspace } from 'vscode';

/** A save dialog may drop or double an ending with two dots, and the ending gives a file its kind. */
export function withEnding(path: string, ending: string): string {
  return path.endsWith(ending) ? path : path.replace(/(\.(metric|eval))?(\.(md|ya?ml))?$/, ending);
}

export async function writeText(path: string, text: string): Promise<void> {
  await workspace.fs.writeFile(Uri.file(path), Buffer.from(text));
}

export async function writeAndOpen(path: string, text: string): Promise<void> {
  await writeText(path, text);
  await window.showTextDocument(Uri.file(path), { preview: false });
}
