// How a template shows the two responses of a pair.
import type { Span, Token } from './tokens.js';

const SIDE = /^(.+?)(?:_([abAB])|(?<=\p{Ll})([AB])|_?([12]))$/u;
const NUMBERED_STEM = /answer|response|output|completion|reply|candidate|summary|translation/i;

function sideOf(name: string): { stem: string; second: boolean } | undefined {
  const [, stem, lower, upper, digit] = SIDE.exec(name) ?? [];
  if (stem === undefined || (digit && !NUMBERED_STEM.test(stem))) return undefined;
  return { stem, second: /[b2]/i.test(lower ?? upper ?? (digit as string)) };
}

/** Two names that differ only in a final `a` and `b`, or `1` and `2`, in that order. */
export function twinNames(names: string[]): [string, string] | undefined {
  const sides = names.flatMap((name) => {
    const side = sideOf(name);
    return side ? { name, ...side } : [];
  });
  for (const { name, stem, second } of sides) {
    const twin = !second && sides.find((other) => other.second && other.stem === stem);
    if (twin) return [name, twin.name];
  }
  return undefined;
}

const HEADING_REACH = 300;
const LABEL = /(?<![\p{L}\p{N}])[AB](?![\p{L}\p{N}])|(?<=_)[ab](?=>)/gu;

/** The letter in the heading of a placeholder: the text before it, from its line or the last. */
function labelOf(text: string, { start }: Token, earliest: number): Span | undefined {
  const from = Math.max(earliest, start - HEADING_REACH);
  const before = text.slice(from, start).replace(/[\s`"'-]*$/, '');
  const lineStart = before.lastIndexOf('\n') + 1;
  const last = [...before.slice(lineStart).matchAll(LABEL)].at(-1);
  const offset = last && from + lineStart + last.index;
  return offset === undefined ? undefined : { start: offset, end: offset + 1 };
}

/** The two labels, or else the two names, when they call the first response B and the second A. */
export function reversedLabels(text: string, first: Token, second: Token): Span[] | undefined {
  const labels = [labelOf(text, first, 0), labelOf(text, second, first.end)];
  const letters = labels.map((label) => (label ? text[label.start] : '')).join('');
  if (letters.length === 2) return letters.toUpperCase() === 'BA' ? (labels as Span[]) : undefined;
  const named = twinNames([first.name, second.name]);
  return named?.[0] === second.name ? [first.nameSpan, second.nameSpan] : undefined;
}
