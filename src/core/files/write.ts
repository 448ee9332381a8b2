// Writes metric, candidate and eval files, and changes one key without disturbing the rest.
import { Document, isMap, isNode, isScalar, isSeq, parseDocument, visit } from 'yaml';
import type { TextEdit } from '../problem.js';
import type { KeyPath } from './definition-file.js';
import type { DefinitionKind } from './kinds.js';
import { layoutOf, Source } from './source.js';

const STYLE = { lineWidth: 0, flowCollectionPadding: false, verifyAliasOrder: false };

/** Numeric grades are written as numbers, and a scale stays on one line. */
function nodeFor(document: Document, key: unknown, value: unknown) {
  const node = document.createNode(value, { flow: key === 'scale', aliasDuplicateObjects: false });
  visit(node, {
    Pair(_, { key: name, value: inner }) {
      if (!isScalar(name)) return;
      if (name.value === 'scale' && (isSeq(inner) || isMap(inner))) inner.flow = true;
      if (String(Number(name.value)) === name.value) name.value = Number(name.value);
    },
  });
  return node;
}

function yamlText(keys: object): string {
  const document = new Document();
  document.contents = nodeFor(document, undefined, keys);
  return Object.values(keys).some((value) => value !== undefined) ? document.toString(STYLE) : '';
}

/** A whole file. Keys whose value is `undefined` are left out. */
export function definitionText(kind: DefinitionKind, keys: object, template = ''): string {
  const header = yamlText(keys);
  if (kind === 'eval') return header;
  const body = template && `${template.trimEnd()}\n`;
  return header || /^\s*---/.test(body) ? `---\n${header}---\n${body}` : body;
}

/** Rewrites only the lines of the top-level key, or adds them after the last one. */
function editKey(
  text: string,
  kind: DefinitionKind,
  key: unknown,
  change: (document: Document) => void,
): TextEdit[] {
  const source = new Source('', text);
  const { header } = layoutOf(source.text, kind);
  const yaml = header ? source.text.slice(header.start, header.end) : '';
  const { contents, errors } = parseDocument(yaml);
  if (errors.length > 0 || (contents && !isMap(contents))) return [];

  let [start, end] = [yaml.length, yaml.length];
  const pair = contents?.items.find((item) => isScalar(item.key) && item.key.value === key);
  if (contents && (contents.flow || /[ \t]/.test(yaml.charAt(contents.range[0] - 1)))) start = 0;
  else if (pair) [start, end] = [pair.key.range[0], (pair.value ?? pair.key).range[2]];
  const old = yaml.slice(start, end);
  const document: Document = parseDocument(old);
  change(document);

  const padded = /\{ /.test(old) && !/\[[^ \]]/.test(old);
  let written = document.toString({ ...STYLE, flowCollectionPadding: padded });
  if (old) written = written.trimEnd() + old.slice(old.trimEnd().length);
  else if (yaml && !yaml.endsWith('\n')) written = `\n${written}`;
  const offset = header?.start ?? 0;
  const range = source.range({ start: offset + start, end: offset + end });
  const lines = header ? written : `---\n${written}---\n`;
  return [{ range, text: text.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines }];
}

/** An empty `key:` holds null, which nothing can be put into. */
function dropEmpty(document: Document, path: KeyPath): void {
  const node = document.getIn(path, true);
  if (isScalar(node)) document.deleteIn(path);
}

/** Edits that set a key, keeping comments. There are none when the YAML is broken. */
export function setKey(text: string, kind: DefinitionKind, path: KeyPath, value: unknown) {
  return editKey(text, kind, path[0], (document) => {
    if (path.length > 1) dropEmpty(document, path.slice(0, -1));
    const node = nodeFor(document, path.at(-1), value);
    const old = document.getIn(path, true);
    if (isNode(old)) node.comment = old.comment;
    document.setIn(path, node);
  });
}

/** Edits that add an item to the list under a top-level key, which need not exist yet. */
export function appendToKey(text: string, kind: DefinitionKind, key: string, item: unknown) {
  return editKey(text, kind, key, (document) => {
    const list = document.get(key, true);
    if (isSeq(list)) list.add(nodeFor(document, undefined, item));
    else document.setIn([key], nodeFor(document, key, [item]));
  });
}

/** The text after edits that do not overlap. */
export function applyEdits(text: string, edits: TextEdit[]): string {
  const source = new Source('', text);
  const edited = edits
    .map(({ range, text: inserted }) => ({
      start: source.offset(range.start),
      end: source.offset(range.end),
      inserted: inserted.replaceAll('\r\n', '\n'),
    }))
    .sort((a, b) => b.start - a.start)
    .reduce(
      (all, { start, end, inserted }) => all.slice(0, start) + inserted + all.slice(end),
      source.text,
    );
  return text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}
