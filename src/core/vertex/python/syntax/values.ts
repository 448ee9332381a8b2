// What an expression is known to be without running it. Spans are offsets into the script.
import type { Span } from '../../../template/tokens.js';

interface Found extends Span {
  /** The first name that it was assigned to. */
  variable?: string;
}

export interface Text extends Found {
  kind: 'text';
  text: string;
  /** Where each UTF-16 unit is written: an escape is wider than its character. */
  starts: number[];
  ends: number[];
  /** The parts in which a brace must be doubled. */
  fStrings: Span[];
}

export interface Call extends Found {
  kind: 'call';
  callee: Value;
  positional: Value[];
  keywords: Map<string, Value>;
  /** A `*` or `**` argument whose contents are not known. */
  hidden?: Value;
  comments: (Span & { text: string })[];
}

export interface Unknown extends Found {
  kind: 'unknown';
  /** Completes "It is …". */
  why: string;
  /** The literal end of an f-string. */
  tail?: string;
}

export type Value =
  | Text
  | Call
  | Unknown
  | (Found & { kind: 'constant'; value: number | boolean | null })
  | (Found & { kind: 'list'; items: Value[]; size: number })
  | (Found & { kind: 'dict'; entries: Map<string, Value>; size: number })
  /** An import by its full dotted name, or a name that the script never binds. */
  | (Found & { kind: 'name'; path: string })
  | (Found & { kind: 'member'; of: Value; name: string })
  | (Found & { kind: 'item'; of: Value; key: Value })
  /** A function that is one `return`. */
  | (Found & { kind: 'function'; returns: Value });

export const unknown = ({ start, end }: Span, why: string): Unknown => ({
  kind: 'unknown',
  why,
  start,
  end,
});

/** Characters and items, counting shared parts each time that they appear. */
export function sizeOf(value: Value): number {
  return 1 + (value.kind === 'text' ? value.text.length : 'size' in value ? value.size : 0);
}

/** A value is needed that only running the script would give. */
export class Unreadable extends Error {
  constructor(
    readonly at: Span,
    message: string,
    readonly code = 'python-unknown',
  ) {
    super(message);
  }
}

function describe(value: Value): string | undefined {
  if (value.kind === 'unknown') return value.why;
  if (value.kind === 'name') return `\`${value.path}\`, which is defined outside this file`;
  if (value.kind === 'call') return 'the result of a call';
  if (value.kind === 'function') return 'a function';
  if (value.kind !== 'member' && value.kind !== 'item') return undefined;
  return `part of ${describe(value.of) ?? 'another value'}`;
}

/** `what` starts a sentence, and `expected` completes "must be …". */
export function unreadable(value: Value, what: string, expected: string): Unreadable {
  const why = describe(value);
  return why
    ? new Unreadable(value, `${what} cannot be known without running the code: it is ${why}.`)
    : new Unreadable(value, `${what} must be ${expected}.`, 'python-argument');
}

export function textOf(value: Value, what: string): Text {
  if (value.kind !== 'text') throw unreadable(value, what, 'a string');
  return value;
}

export function itemsOf(value: Value, what: string): Value[] {
  if (value.kind !== 'list') throw unreadable(value, what, 'a list');
  return value.items;
}

export function entriesOf(value: Value, what: string): [string, Value][] {
  if (value.kind !== 'dict') throw unreadable(value, what, 'a dict');
  return [...value.entries];
}

/** The value as JSON data. */
export function dataOf(value: Value, what: string): unknown {
  if (value.kind === 'text') return value.text;
  if (value.kind === 'constant') return value.value;
  if (value.kind === 'list') return value.items.map((item) => dataOf(item, what));
  return Object.fromEntries(entriesOf(value, what).map(([key, item]) => [key, dataOf(item, what)]));
}

/** An argument, unless it is absent or `None`. */
export function argument(call: Call, name: string, position = -1): Value | undefined {
  const value = call.keywords.get(name) ?? call.positional[position];
  if (!value && call.hidden) throw unreadable(call.hidden, 'What is unpacked here', 'a dict');
  return value?.kind === 'constant' && value.value === null ? undefined : value;
}

/** The last part of what is called: `read_csv`, of `pd.read_csv(…)`. */
export function calledName({ callee }: Call): string | undefined {
  if (callee.kind === 'name') return callee.path.split('.').at(-1);
  return callee.kind === 'member' ? callee.name : undefined;
}

/** Where some characters of a string are written. */
export const spanIn = ({ starts, ends }: Text, { start, end }: Span): Span => ({
  start: starts[start] as number,
  end: ends[end - 1] as number,
});
