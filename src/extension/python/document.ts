import { basename, join } from 'node:path';
import { Position, Range, workspace, Uri, type TextDocument } from 'vscode';
import type * as core from '../../core/problem.js';
import type { PythonDocument } from '../../core/vertex/python/import/script.js';
import { mentionsSdk } from '../../core/vertex/python/mentions.js';

export const SELECTOR = ['file', 'untitled', 'vscode-notebook-cell'].map((scheme) => ({
  language: 'python',
  scheme,
}));

export const isPython = ({ languageId, uri }: TextDocument): boolean =>
  languageId === 'python' && SELECTOR.some(({ scheme }) => scheme === uri.scheme);

/** A file that was never saved counts as being in the first folder. */
function pathOf(uri: Uri): string | undefined {
  if (uri.scheme === 'file') return uri.fsPath;
  const folder = workspace.workspaceFolders?.[0]?.uri.fsPath;
  return uri.scheme === 'untitled' && folder ? join(folder, basename(uri.fsPath)) : undefined;
}

/** A Python file, or the Python cells of a notebook, as they were when this was made. */
export class PythonCells {
  private readonly lineCounts: number[];

  private constructor(
    readonly script: PythonDocument,
    readonly documents: TextDocument[],
  ) {
    this.lineCounts = documents.map(({ lineCount }) => lineCount);
  }

  /** Undefined unless it uses the SDK. */
  static around(document: TextDocument): PythonCells | undefined {
    if (!isPython(document)) return undefined;
    const notebook = workspace.notebookDocuments.find((each) =>
      each.getCells().some((cell) => cell.document === document),
    );
    const documents = notebook
      ?.getCells()
      .map((cell) => cell.document)
      .filter(isPython) ?? [document];
    const cells = documents.map((each) => each.getText());
    const file = pathOf((notebook ?? document).uri);
    return file && mentionsSdk(cells) ? new PythonCells({ file, cells }, documents) : undefined;
  }

  /** Opens the file or notebook if it is not open. */
  static async at(file: string): Promise<PythonCells | undefined> {
    const find = () =>
      workspace.textDocuments
        .map((each) => PythonCells.around(each))
        .find((cells) => cells?.script.file === file);
    if (find()) return find();
    if (/\.ipynb$/i.test(file)) await workspace.openNotebookDocument(Uri.file(file));
    else await workspace.openTextDocument(file);
    return find();
  }

  /** The engine counts lines through all the cells. */
  positionIn(document: TextDocument, { line, character }: Position): core.Position {
    const before = this.lineCounts.slice(0, this.documents.indexOf(document));
    return { line: before.reduce((sum, count) => sum + count, line + 1), column: character + 1 };
  }

  locate({ start, end }: core.Range): { document: TextDocument; range: Range } {
    let [cell, first] = [0, 1];
    while (cell < this.documents.length - 1 && start.line >= first + this.lineCounts[cell]!) {
      first += this.lineCounts[cell++]!;
    }
    const place = ({ line, column }: core.Position) => new Position(line - first, column - 1);
    return { document: this.documents[cell]!, range: new Range(place(start), place(end)) };
  }
}
