import { SymbolKind, type DocumentSymbol } from 'vscode-languageserver';
import { locateInBody } from '../../core/files/check/template.js';
import type { DefinitionFile, KeyPath } from '../../core/files/definition-file.js';
import type { Range } from '../../core/problem.js';
import { lspRange } from '../positions.js';
import type { Analysis } from '../project.js';

function symbol(
  name: string,
  kind: SymbolKind,
  head: Range,
  whole = head,
  children?: DocumentSymbol[],
): DocumentSymbol {
  return {
    name: name.trim() || '""',
    kind,
    selectionRange: lspRange(head),
    range: lspRange(whole),
    children,
  };
}

function keySymbol(file: DefinitionFile, path: KeyPath, children?: DocumentSymbol[]) {
  const { range: key } = file.keyAt(path);
  const whole = { start: key.start, end: file.valueAt(path).range.end };
  return symbol(String(path.at(-1)), SymbolKind.Property, key, whole, children);
}

function keySymbols({ file, evaluation }: Analysis): DocumentSymbol[] {
  const { metrics, candidates } = evaluation;
  const entries = [...metrics, ...candidates].filter(({ entry }) => entry.file === file);
  return Object.entries(file.written).map(([key, value]) => {
    const named = entries
      .filter(({ entry }) => entry.path[0] === key)
      .map(({ name, entry }) => symbol(name, SymbolKind.Function, file.valueAt(entry.path).range));
    const inner =
      typeof value === 'object' && !Array.isArray(value) ? Object.keys(value ?? {}) : [];
    return keySymbol(file, [key], [...named, ...inner.map((name) => keySymbol(file, [key, name]))]);
  });
}

/** The template's headings, each with the placeholders that follow it. */
function templateSymbols({ file, own }: Analysis): DocumentSymbol[] {
  const { body } = file;
  const placeholders = (own?.tokens ?? []).filter(({ reading }) => reading === 'placeholder');
  const between = (from: number, to: number) =>
    placeholders
      .filter(({ start }) => start >= from && start < to)
      .map((token) => symbol(token.name, SymbolKind.Variable, locateInBody(file, token).range));
  const headings = [...body.matchAll(/^#{1,6} +(\S.*)/gm)];
  const sections = headings.map(({ 0: line, 1: title = '', index: start }, at) => {
    const end = headings[at + 1]?.index ?? body.length;
    const head = locateInBody(file, { start, end: start + line.length }).range;
    const whole = locateInBody(file, { start, end }).range;
    return symbol(title, SymbolKind.String, head, whole, between(start, end));
  });
  return [...between(0, headings[0]?.index ?? body.length), ...sections];
}

export const outline = (analysis: Analysis): DocumentSymbol[] => [
  ...keySymbols(analysis),
  ...templateSymbols(analysis),
];
