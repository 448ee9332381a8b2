import type { Position } from '../problem.js';

/** A piece of a file, and where it starts. */
export interface Excerpt extends Position {
  text: string;
}

/** Positions of offsets that never decrease, in one pass over the text. */
export function positionCounter(text: string, origin: Position): (offset: number) => Position {
  let { line } = origin;
  let lineStart = 1 - origin.column;
  let nextBreak = text.indexOf('\n');
  return (offset) => {
    for (; nextBreak >= 0 && nextBreak < offset; nextBreak = text.indexOf('\n', lineStart)) {
      line++;
      lineStart = nextBreak + 1;
    }
    return { line, column: offset - lineStart + 1 };
  };
}

export const positionIn = (excerpt: Excerpt, offset: number): Position =>
  positionCounter(excerpt.text, excerpt)(offset);
