// The core counts lines and columns from 1, and LSP from 0.
import type * as lsp from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import {
  lineRange,
  type Location,
  type Position,
  type Range,
  type TextEdit,
} from '../core/problem.js';

export const fromLsp = ({ line, character }: lsp.Position): Position => ({
  line: line + 1,
  column: character + 1,
});

const lspPosition = ({ line, column }: Position) => ({ line: line - 1, character: column - 1 });

export const lspRange = ({ start, end }: Range): lsp.Range => ({
  start: lspPosition(start),
  end: lspPosition(end),
});

export const uriOf = (path: string): string => URI.file(path).toString();

export const lspLocation = ({ file, range = lineRange(1) }: Location): lsp.Location => ({
  uri: uriOf(file),
  range: lspRange(range),
});

export const lspEdit = (file: string, edits: TextEdit[]): lsp.WorkspaceEdit => ({
  changes: {
    [uriOf(file)]: edits.map(({ range, text }) => ({ range: lspRange(range), newText: text })),
  },
});

const isAfter = (a: Position, b: Position) => (a.line - b.line || a.column - b.column) > 0;

/** Ranges that only touch count too: a cursor just after a word is on it. */
export const touches = (a: Range, b: Range): boolean =>
  !isAfter(a.start, b.end) && !isAfter(b.start, a.end);
