import { findNodeAtLocation, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { messageOf } from '../problem.js';
import { isCells, parseCell } from './cells.js';
import { replaceNumbers } from './json-tokens.js';
import type { RowSink } from './row-sink.js';
import { positionIn, type Excerpt } from './positions.js';
import type { Cell, Locate } from './types.js';

const CAUSES: Record<string, string> = {
  InvalidSymbol: 'keys and text need double quotes, and the only words are true, false and null',
  InvalidNumberFormat: 'a number is malformed',
  UnexpectedEndOfNumber: 'a number is malformed',
  PropertyNameExpected: 'a key in double quotes is expected after { or a comma',
  ValueExpected: 'a value is expected',
  ColonExpected: 'a colon is expected',
  CommaExpected: 'a comma is expected, or a quote inside text needs a backslash',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'more text follows the row',
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfString: 'a quote is not closed on its line (write a line break as \\n)',
  InvalidUnicode: '\\u needs four hexadecimal digits',
  InvalidEscapeCharacter: 'a backslash in text must be written \\\\',
  InvalidCharacter: 'a tab or control character in text must be escaped',
};

/** The JSON rows of one batch. */
export class JsonRows {
  private readonly sources: Excerpt[] = [];
  private firstIndex?: number;
  private parsed?: { source: Excerpt; tree: ReturnType<typeof parseTree> };

  constructor(private readonly sink: RowSink) {}

  add(source: Excerpt, endLine: number): void {
    let cell: Cell;
    try {
      cell = parseRow(source.text);
    } catch (error) {
      return this.explain(source, error);
    }
    if (!isCells(cell)) {
      const message = 'A row must be a JSON object, such as {"response": "…"}.';
      return this.sink.brokenRow('not-a-row', message, positionIn(source, 0));
    }
    const { index } = this.sink.add(cell, source.line, endLine);
    this.firstIndex ??= index;
    this.sources.push(source);
  }

  readonly locate: Locate = (row, path) => {
    const source = this.sources[row.index - this.firstIndex!]!;
    if (this.parsed?.source !== source) this.parsed = { source, tree: parseTree(source.text) };
    // A field inside JSON text has no key of its own in the file, so its holder's stands in.
    for (let length = path.length; length > 0; length--) {
      const value = findNodeAtLocation(this.parsed.tree!, path.slice(0, length));
      if (value) return positionIn(source, value.parent!.offset);
    }
    return positionIn(source, 0);
  };

  private explain(source: Excerpt, error: unknown): void {
    if (error instanceof RangeError) {
      return this.sink.brokenRow('too-deep', `This row is ${error.message}.`, source.line);
    }
    const { offset, cause } = firstFault(source.text) ?? { offset: 0, cause: messageOf(error) };
    this.sink.brokenRow('invalid-json', `Invalid JSON: ${cause}.`, positionIn(source, offset));
  }
}

function parseRow(json: string): Cell {
  try {
    return parseCell(json);
  } catch (error) {
    if (error instanceof RangeError || !json.includes('NaN')) throw error;
    // Python writes a missing value as NaN.
    return parseCell(replaceNumbers(json, (number) => (number === 'NaN' ? 'null' : number)));
  }
}

/** `JSON.parse` words its errors differently in each version of Node, often with no position. */
function firstFault(json: string): { offset: number; cause: string } | undefined {
  let fault: { offset: number; cause: string } | undefined;
  const onError = (code: number, offset: number) => {
    const name = printParseErrorCode(code);
    // A word that follows a quote is most likely the rest of a text which that quote cut short.
    const isCutShort = name === 'InvalidSymbol' && json.slice(0, offset).trimEnd().endsWith('"');
    fault = { offset, cause: CAUSES[isCutShort ? 'CommaExpected' : name] ?? 'it is malformed' };
    throw new Error('The first fault is enough.');
  };
  try {
    // NaN is no fault, and a number of its length keeps the offsets.
    visit(json.replaceAll('NaN', '123'), { onError }, { disallowComments: true });
  } catch {
    // Only a throw stops the visit.
  }
  return fault;
}
