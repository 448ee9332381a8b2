import type { Location, Position, Range } from '../problem.js';
import type { Span } from '../template/tokens.js';
import type { DefinitionKind } from './kinds.js';

/** A file's text with plain line ends, which leave every line and column where it was. */
export class Source {
  readonly text: string;
  private readonly lineStarts = [0];

  constructor(
    readonly file: string,
    text: string,
  ) {
    this.text = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    for (const { index } of this.text.matchAll(/\n/g)) this.lineStarts.push(index + 1);
  }

  position(offset: number): Position {
    let line = 0;
    for (let after = this.lineStarts.length; after - line > 1;) {
      const middle = (line + after) >> 1;
      if ((this.lineStarts[middle] as number) <= offset) line = middle;
      else after = middle;
    }
    return { line: line + 1, column: offset - (this.lineStarts[line] as number) + 1 };
  }

  offset({ line, column }: Position): number {
    return (this.lineStarts[line - 1] ?? this.text.length) + column - 1;
  }

  range({ start, end }: Span): Range {
    return { start: this.position(start), end: this.position(end) };
  }

  locate(span: Span): Required<Location> {
    return { file: this.file, range: this.range(span) };
  }
}

export interface Layout {
  /** The YAML, when there is any: all of an eval file, or what lies between two `---` lines. */
  header?: Span;
  /** The template, without the blank space around it. */
  body: Span;
  unclosed?: boolean;
}

export function layoutOf(text: string, kind: DefinitionKind): Layout {
  const end = text.length;
  if (kind === 'eval') return { header: { start: 0, end }, body: { start: end, end } };
  const bodyFrom = (offset: number): Span => {
    const rest = text.slice(offset);
    const start = offset + (/^\s*\n/.exec(rest)?.[0].length ?? 0);
    return { start, end: Math.max(start, offset + rest.trimEnd().length) };
  };
  const opening = /^\s*---[ \t]*\n/.exec(text);
  if (!opening) return { body: bodyFrom(0) };
  const start = opening[0].length;
  const closing = /(?<![^\n])---[ \t]*(?![^\n])/.exec(text.slice(start));
  if (closing) {
    const header = { start, end: start + closing.index };
    return { header, body: bodyFrom(header.end + closing[0].length) };
  }
  // A template may begin with a rule of its own.
  if (!/^[a-z_]+:/.test(text.slice(start))) return { body: bodyFrom(0) };
  return { header: { start, end }, body: { start: end, end }, unclosed: true };
}
