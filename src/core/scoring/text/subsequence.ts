// Longest common subsequences in linear memory, by the bit-vector method of Crochemore and others.
// The usual table has a row per reference token and a column per response token. Here a band of 32
// rows is one integer per column, with a 0 bit at each row where the length grows, and all that a
// band passes to the next is one carry per column.
import type { Encoded } from './encode.js';
import { scratch } from './scratch.js';

const BAND = 32;

const spaces = {
  masks: scratch(),
  columns: scratch(),
  carries: scratch(),
  unspent: scratch(),
  first: scratch(),
  next: scratch(),
  lineOf: scratch(),
  triedFor: scratch(),
  marked: scratch(),
};

const vocabularySize = (texts: number[][]): number =>
  1 + Math.max(...texts.map((tokens) => tokens.reduce((a, b) => (a > b ? a : b), 0)));

class Table {
  private readonly masks: Int32Array;
  /** The latest band. */
  private readonly columns: Int32Array;

  constructor(
    private readonly response: number[],
    private readonly reference: number[],
    vocabulary: number,
  ) {
    this.masks = spaces.masks(vocabulary);
    this.columns = spaces.columns(response.length);
  }

  /** Works down the rows, updating the carries. The first carry is that of the left column. */
  fill(top: number, bottom: number, left: number, right: number, carries: Int32Array): void {
    const { response, reference, masks, columns } = this;
    for (let start = top; start < bottom; start += BAND) {
      const end = Math.min(start + BAND, bottom);
      for (let row = start; row < end; row++) masks[reference[row]!]! |= 1 << (row - start);
      for (let column = left, bits = -1; column < right; column++) {
        const matched = bits & masks[response[column]!]!;
        const sum = (bits + matched + carries[column - left]!) | 0;
        carries[column - left] = (matched | (bits & ~sum)) >>> 31;
        columns[column] = bits = sum | (bits & ~matched);
      }
      for (let row = start; row < end; row++) masks[reference[row]!] = 0;
    }
  }

  /**
   * Marks the rows of the subsequence that rouge-score picks, walking back from the bottom right,
   * and gives the column where the walk leaves the top. Bands are recomputed rather than kept.
   */
  trace(
    top: number,
    bottom: number,
    left: number,
    right: number,
    carries: Int32Array,
    marked: Int32Array,
  ): number {
    if (right === left) return left;
    if (bottom - top > BAND) {
      const middle = top + BAND * Math.ceil((bottom - top) / (2 * BAND));
      const below = carries.slice(0, right - left);
      this.fill(top, middle, left, right, below);
      const column = this.trace(middle, bottom, left, right, below, marked);
      return this.trace(top, middle, left, column, carries, marked);
    }
    this.fill(top, bottom, left, right, carries);
    let column = right - 1;
    for (let row = bottom - 1; row >= top && column >= left;) {
      if (this.reference[row] === this.response[column]) {
        marked[row--] = 1;
        column--;
      } else if (this.columns[column]! & (1 << (row - top))) row--;
      else column--;
    }
    return column + 1;
  }
}

export function subsequenceLength(response: number[], reference: number[]): number {
  const carries = spaces.carries(response.length);
  const table = new Table(response, reference, vocabularySize([response, reference]));
  table.fill(0, reference.length, 0, response.length, carries);
  // A carry leaves the last row at each column where the length grows.
  return response.reduce((length, _, column) => length + carries[column]!, 0);
}

/**
 * How many reference tokens are in the subsequence that their line shares with some line of the
 * response. A token counts no more often than the response has it.
 */
export function lineUnionLength(response: Encoded, reference: Encoded): number {
  const { length } = response.tokens;
  const vocabulary = vocabularySize([response.tokens, reference.tokens]);
  const table = new Table(response.tokens, reference.tokens, vocabulary);

  // Each token's columns as a linked list, counted from 1, so that lines which could add nothing
  // are never compared.
  const first = spaces.first(vocabulary);
  const next = spaces.next(length + 1);
  const lineOf = spaces.lineOf(length + 1);
  const unspent = spaces.unspent(vocabulary);
  for (let column = 1, line = 0; column <= length; column++) {
    const token = response.tokens[column - 1]!;
    while (response.lineEnds[line]! < column) line++;
    lineOf[column] = line;
    next[column] = first[token]!;
    first[token] = column;
    unspent[token]!++;
  }

  const triedFor = spaces.triedFor(response.lineEnds.length);
  const marked = spaces.marked(reference.tokens.length);
  let matches = 0;
  let top = 0;
  for (const bottom of reference.lineEnds) {
    for (let row = top; row < bottom; row++) {
      const token = reference.tokens[row]!;
      if (!unspent[token]) continue;
      for (let column = first[token]!; column && !marked[row]; column = next[column]!) {
        const line = lineOf[column]!;
        if (triedFor[line] === bottom) continue;
        triedFor[line] = bottom;
        const left = line ? response.lineEnds[line - 1]! : 0;
        const right = response.lineEnds[line]!;
        table.trace(top, bottom, left, right, spaces.carries(right - left), marked);
      }
      unspent[token] -= marked[row]!;
      matches += marked[row]!;
    }
    top = bottom;
  }
  return matches;
}
