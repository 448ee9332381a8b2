// Python's string literals, and the few operations on them that templates are usually built with.
import type { Span } from '../../../template/tokens.js';
import { unknown, type Text, type Value } from './values.js';

const LITERAL = /^([a-z]*)("""|'''|"|')([^]*)\2$/i;
const ESCAPE = String.raw`\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])`;
const SIMPLE_ESCAPES = new Map(
  [...`\\'"abfnrtv`].map((letter, index) => [letter, `\\'"\x07\b\f\n\r\t\v`.charAt(index)]),
).set('\n', '');

/** Undefined for an escape that is broken, or that names a character. */
function unescaped(escape: string): string | undefined {
  const body = escape.slice(1);
  if (/^[0-7]/.test(body)) return String.fromCharCode(parseInt(body, 8));
  if (!/^[xuUN]/.test(body)) return SIMPLE_ESCAPES.get(body) ?? escape;
  const code = parseInt(body.slice(1), 16);
  return code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}

/** One literal, given with its prefix and quotes. */
export function readString(literal: string, span: Span): Value {
  const [, letters = '', quote = '', body] = LITERAL.exec(literal) ?? [];
  if (body === undefined) return unknown(span, 'a string that is not closed');
  const prefix = letters.toLowerCase();
  if (/[bt]/.test(prefix)) return unknown(span, 'not a plain string');

  const pieces = [
    ...(prefix.includes('f') ? [String.raw`\\(?=[{}])|\{\{|\}\}`] : []),
    ...(prefix.includes('r') ? [] : [ESCAPE]),
    '[^]',
  ];
  const offset = span.start + prefix.length + quote.length;
  const fStrings = prefix.includes('f') ? [span] : [];
  const value: Text = { kind: 'text', text: '', starts: [], ends: [], fStrings, ...span };
  for (const { 0: piece, index } of body.matchAll(new RegExp(pieces.join('|'), 'g'))) {
    if (piece === '{' && prefix.includes('f')) {
      return { ...unknown(span, 'an f-string'), tail: body.slice(body.lastIndexOf('}') + 1) };
    }
    const text = piece.length > 1 && piece[0] === '\\' ? unescaped(piece) : piece.charAt(0);
    if (text === undefined) {
      return unknown(span, `a string with the escape \`${piece}\`, which Evalpad cannot read`);
    }
    value.text += text;
    for (let unit = 0; unit < text.length; unit++) {
      value.starts.push(offset + index);
      value.ends.push(offset + index + piece.length);
    }
  }
  return value;
}

export function joinStrings(parts: Value[], span: Span): Value {
  const texts = parts.filter((part) => part.kind === 'text');
  const other = parts.find((part) => part.kind !== 'text');
  if (other) {
    const last = parts.at(-1) as Value;
    const tail = last.kind === 'text' ? last.text : last.kind === 'unknown' ? last.tail : undefined;
    return { ...(other.kind === 'unknown' ? other : unknown(span, 'computed')), tail };
  }
  return {
    kind: 'text',
    text: texts.map(({ text }) => text).join(''),
    starts: ([] as number[]).concat(...texts.map(({ starts }) => starts)),
    ends: ([] as number[]).concat(...texts.map(({ ends }) => ends)),
    fStrings: [...new Set(texts.flatMap(({ fStrings }) => fStrings))],
    ...span,
  };
}

function without(value: Text, pattern: RegExp, span: Span): Text {
  const dropped = new Uint8Array(value.text.length);
  for (const { 0: found, index } of value.text.matchAll(pattern)) {
    dropped.fill(1, index, index + found.length);
  }
  const isKept = (_: number, index: number) => !dropped[index];
  return {
    kind: 'text',
    text: value.text.replace(pattern, ''),
    starts: value.starts.filter(isKept),
    ends: value.ends.filter(isKept),
    fStrings: value.fStrings,
    ...span,
  };
}

const STRIPS = new Map([
  ['strip', /^\s+|(?<!\s)\s+$/g],
  ['lstrip', /^\s+/g],
  ['rstrip', /(?<!\s)\s+$/g],
]);

/** Undefined for any other method. */
export function stripped(value: Text, method: string, span: Span): Text | undefined {
  const pattern = STRIPS.get(method);
  return pattern && without(value, pattern, span);
}

/** As `textwrap.dedent`. */
export function dedented(value: Text, span: Span): Text {
  const [first = '', ...indents] = value.text.match(/(?<![^\n])[ \t]*(?=[^ \t\n])/g) ?? [];
  let margin = first;
  for (const indent of indents) while (!indent.startsWith(margin)) margin = margin.slice(0, -1);
  return without(value, new RegExp(String.raw`(?<![^\n])(?:[ \t]+(?![^\n])|${margin})`, 'g'), span);
}
