import { isDeepStrictEqual } from 'node:util';
import type { Segment } from '../../../run/plan.js';
import { readTemplate, templateSegments } from '../../../template/analyse.js';
import { Scope } from '../../../template/scope.js';
import type { Span } from '../../../template/tokens.js';
import { findVariables } from '../sdk.js';
import { Unreadable } from '../syntax/values.js';

/** `nameOf` gives the placeholder for each of the SDK's variables. */
export function segmentsOf(text: string, nameOf = (variable: string) => variable): Segment[] {
  const segments: Segment[] = [];
  let done = 0;
  for (const { name, start, end } of findVariables(text)) {
    segments.push(text.slice(done, start), { name: nameOf(name) });
    done = end;
  }
  return [...segments, text.slice(done)].filter((segment) => segment !== '');
}

const read = (text: string) => readTemplate(text, new Scope(undefined));

/** Escapes what only Evalpad would take for a placeholder, but leaves `<tag>…</tag>` as it is. */
function escaped(text: string, closed: Set<string>): string {
  const starts = read(text)
    .filter(({ form, name, wellFormed, reading }) => {
      const isTag = form === 'angles' && closed.has(name.replace(/^\//, ''));
      return reading === 'escaped' || !(isTag || (!wellFormed && reading === 'text'));
    })
    .map(({ start }) => start);
  return [0, ...starts].map((start, index) => text.slice(start, starts[index])).join('\\');
}

/** The body of a metric or candidate file that sends what the SDK would send. */
export function bodyOf(segments: Segment[], at: Span): string {
  const whole = segments.filter((segment) => typeof segment === 'string').join('{}');
  const closed = new Set(whole.match(/(?<=<\/)[^<>]+(?=>)/g));
  const body = segments
    .map((segment, index) => {
      if (typeof segment === 'string') return escaped(segment, closed);
      // The SDK keeps the outer braces of `{{x}}`, and so does Evalpad around `{{{x}}}`.
      const before = segments[index - 1];
      const isBraced = typeof before === 'string' && before.endsWith('{');
      return isBraced ? `{{{${segment.name}}}}` : `{${segment.name}}`;
    })
    .join('');
  const tokens = read(body);
  const isFaithful =
    tokens.every(({ reading }) => reading !== 'logic') &&
    isDeepStrictEqual(templateSegments(body, tokens), segments);
  if (isFaithful) return body;
  const message =
    'Evalpad cannot write a placeholder right after a backslash, or inside `{% %}`. ' +
    'Move it, or put a space before it.';
  throw new Unreadable(at, message, 'python-argument');
}
