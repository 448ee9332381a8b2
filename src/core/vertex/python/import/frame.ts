// Follows a task's `dataset=` through the pandas calls that keep its rows.
import { isDatasetPath } from '../../../dataset/kinds.js';
import {
  argument,
  calledName,
  dataOf,
  entriesOf,
  itemsOf,
  textOf,
  unreadable,
  Unreadable,
  type Call,
  type Text,
  type Value,
} from '../syntax/values.js';
import type { Findings } from './reading.js';

export interface Frame {
  /** At most one of these two is known. */
  path?: Text;
  rows?: unknown[];
  /** Columns that the code adds: the column or `a.b` path that each copies, or else its code. */
  added: Map<string, string | Value>;
  removed: Set<string>;
}

const KEEPS_COLUMNS = /^(copy|reset_index|astype|dropna)$/;
const PICKS_ROWS = /^(head|tail|sample|query|drop_duplicates)$/;

const receiverOf = (value: Value) =>
  value.kind === 'call' && value.callee.kind === 'member' ? value.callee.of : undefined;

/** The path that a Series copies, such as `a.b` for `frame["a"].str["b"]`. */
function copiedPath(series: Value, frame: Frame): string | undefined {
  if (series.kind === 'call') {
    const [first] = series.positional;
    const respells =
      first?.variable === 'as_text' ||
      (first?.kind === 'name' && /^(json\.(loads|dumps)|str)$/.test(first.path));
    const receiver = receiverOf(series);
    const isCopy = respells && /^(map|apply|astype)$/.test(calledName(series) ?? '');
    return receiver && isCopy ? copiedPath(receiver, frame) : undefined;
  }
  if (series.kind !== 'item') return undefined;
  const { of, key } = series;
  const name =
    key.kind === 'text' ? key.text : key.kind === 'constant' ? String(key.value) : undefined;
  if (name === undefined) return undefined;
  if (of.kind !== 'member') return sourceOf(name, frame);
  const parent = of.name === 'str' ? copiedPath(of.of, frame) : undefined;
  return parent && `${parent}.${name}`;
}

function sourceOf(column: string, { added }: Frame): string | undefined {
  const source = added.get(column) ?? column;
  return typeof source === 'string' ? source : undefined;
}

function inlineRows(table: Value): unknown[] {
  if (table.kind === 'list') return table.items.map((row) => dataOf(row, 'A row'));
  const columns = entriesOf(table, 'The dataset').map(
    ([name, cells]) => [name, itemsOf(cells, `The column "${name}"`)] as const,
  );
  const first = columns[0]?.[1] ?? [];
  if (columns.some(([, cells]) => cells.length !== first.length)) {
    throw new Unreadable(table, 'These columns differ in length.', 'python-argument');
  }
  return first.map((_, row) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, dataOf(cells[row]!, 'A cell')])),
  );
}

function readSource(value: Value): Pick<Frame, 'path' | 'rows'> {
  if (value.kind === 'dict' || value.kind === 'list') return { rows: inlineRows(value) };
  const isPandas =
    value.kind === 'call' &&
    value.callee.kind === 'name' &&
    /^(pandas|pd)\./.test(value.callee.path);
  const isPlain = isPandas && (value.keywords.size === 0 || calledName(value)?.startsWith('read_'));
  if (isPlain && value.positional[0]) return readSource(value.positional[0]);
  if (value.kind !== 'text') throw unreadable(value, 'The dataset', 'a path or a DataFrame');
  if (isDatasetPath(value.text) && !value.text.includes('://')) return { path: value };
  throw new Unreadable(value, 'Evalpad reads only local dataset files.', 'python-unsupported');
}

/** False for a method that is not understood. */
function apply(call: Call, frame: Frame, findings: Findings): boolean {
  const method = calledName(call) ?? '';
  const before = { ...frame, added: new Map(frame.added) };
  const columns = argument(call, 'columns');
  if (method === 'assign') {
    for (const [name, series] of call.keywords) {
      frame.added.set(name, copiedPath(series, before) ?? series);
      frame.removed.delete(name);
    }
  } else if (method === 'rename' && columns) {
    const pairs = entriesOf(columns, '`columns`');
    for (const [old] of pairs) frame.removed.add(old);
    for (const [old, name] of pairs) {
      const { text } = textOf(name, "A column's name");
      frame.added.set(text, before.added.get(old) ?? old);
      frame.removed.delete(text);
    }
  } else if (method === 'drop' && columns) {
    for (const name of [dataOf(columns, '`columns`')].flat()) frame.removed.add(String(name));
  } else if (PICKS_ROWS.test(method)) {
    const message = `Evalpad reads every row: it does not apply \`${method}\`.`;
    findings.add(call, 'warning', 'python-unsupported', message);
  } else return KEEPS_COLUMNS.test(method);
  for (const name of frame.removed) frame.added.delete(name);
  return true;
}

export function readFrame(value: Value, findings: Findings): Frame {
  const instead = 'The selected dataset is used.';
  const receiver = receiverOf(value);
  const empty = (): Frame => ({ added: new Map(), removed: new Set() });
  if (value.kind === 'call' && receiver) {
    const frame = readFrame(receiver, findings);
    if (findings.attempt(() => apply(value, frame, findings), instead) !== false) return frame;
  }
  return { ...empty(), ...findings.attempt(() => readSource(value), instead) };
}
