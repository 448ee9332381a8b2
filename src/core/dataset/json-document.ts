import type { Position } from '../problem.js';
import { CHAT_KEYS } from './chat-columns.js';
import { JsonRows } from './json-row.js';
import { depthChange, forEachToken } from './json-tokens.js';
import { positionCounter } from './positions.js';
import type { RowSink } from './row-sink.js';
import type { TextParser } from './text-rows.js';

/** What the next token may be. */
type Place =
  | 'start'
  /** In an object at the top, which is a row unless it turns out to hold the array of rows. */
  | 'holder'
  | 'row-or-end'
  | 'comma-or-end'
  | 'next-object'
  | 'end';

interface State extends Position {
  place: Place;
  /** The key of the array of rows, when an object holds it. */
  rowsKey?: string;
}

/**
 * Cuts rows out of an array, out of an object that holds one array of objects, or out of a series
 * of indented objects. Text is consumed up to the end of a row, so `state` is all that carries over.
 */
export class JsonDocumentParser implements TextParser {
  readonly endlessRowHint = ' Is a closing bracket missing?';
  private state: State = { place: 'start', line: 1, column: 1 };

  /** With `mayHoldRows`, the first object is searched for an array of rows. */
  constructor(
    private readonly sink: RowSink,
    private readonly mayHoldRows: boolean,
  ) {}

  get line(): number {
    return this.state.line;
  }

  parse(text: string, isLast: boolean) {
    const rows = new JsonRows(this.sink);
    const positionOf = positionCounter(text, this.state);
    let { place, rowsKey } = this.state;
    let consumed = 0;
    let depth = place === 'holder' ? 1 : 0;
    let open: (Position & { offset: number }) | undefined;
    let key = '';
    let previous = '';
    let hasPlainValue = false;

    const commit = (offset: number, next: Place) => {
      this.state = { ...positionOf(offset), place: (place = next), rowsKey };
      consumed = offset;
    };
    const invalid = (cause: string, offset: number) =>
      this.sink.failure('invalid-json', `Invalid JSON: ${cause}.`, positionOf(offset));
    const closeRow = (end: number, next: Place) => {
      const { offset, line, column } = open!;
      rows.add({ text: text.slice(offset, end), line, column }, positionOf(end).line);
      open = undefined;
      commit(end, next);
    };

    const inHolder = (token: string, start: number, end: number) => {
      const startsRows = depth === 2 && previous === '[' && token === '{';
      if (startsRows && (rowsKey || !CHAT_KEYS.includes(key.slice(1, -1)))) {
        if (rowsKey) {
          const message = `Both ${rowsKey} and ${key} could be the rows. Keep one array in the file.`;
          throw this.sink.failure('ambiguous-rows', message, positionOf(start));
        }
        rowsKey = key;
        commit(start, 'row-or-end');
        open = { ...positionOf(start), offset: start };
        depth = 1;
        return;
      }
      if (depth === 1 && token === '"' && previous !== ':') key = text.slice(start, end);
      if (depth === 1 && previous === ':' && depthChange(token) === 0) hasPlainValue = true;
      hasPlainValue ||= depth === 1 && CHAT_KEYS.includes(key.slice(1, -1));
      if ((depth += depthChange(token)) > 0) return;
      if (rowsKey) return commit(end, 'end');
      if (hasPlainValue) return closeRow(end, 'next-object');
      const advice = 'Save an array with one object for each row (in pandas, orient="records").';
      throw this.sink.failure('no-rows', `This object holds no array of rows. ${advice}`, open);
    };

    const betweenRows = (token: string, start: number, end: number) => {
      if (place === 'start' && token === '[') return commit(end, 'row-or-end');
      if (place === 'end') throw invalid('more text follows the end of the rows', start);
      if (token === ']' && (place === 'row-or-end' || place === 'comma-or-end')) {
        depth = rowsKey ? 1 : 0;
        return commit(end, rowsKey ? 'holder' : 'end');
      }
      if (place === 'comma-or-end') {
        if (token !== ',') throw invalid('a comma or ] is expected after a row', start);
        return commit(end, 'row-or-end');
      }
      commit(start, place);
      open = { ...positionOf(start), offset: start };
      if (place === 'start') {
        place = token === '{' && this.mayHoldRows ? 'holder' : 'next-object';
      }
      inRow(token, end);
    };

    const inRow = (token: string, end: number) => {
      if ((depth += depthChange(token)) > 0) return;
      depth = 0;
      closeRow(end, place === 'row-or-end' ? 'comma-or-end' : place);
    };

    forEachToken(text, (start, end) => {
      // The last token of a chunk may be only the start of one.
      if (!isLast && end >= text.length - 1) return false;
      const token = text[start]!;
      if (place === 'holder') inHolder(token, start, end);
      else if (open) inRow(token, end);
      else betweenRows(token, start, end);
      previous = token;
      return true;
    });

    if (isLast && open) closeRow(text.length, 'end');
    if (isLast && place !== 'start' && place !== 'end' && place !== 'next-object') {
      throw invalid(`the file ends before its closing ${place === 'holder' ? '}' : ']'}`, consumed);
    }
    return { consumed, locate: rows.locate };
  }
}
