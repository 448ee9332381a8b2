import { fMeasure } from '../../stats/confusion.js';
import { scratch } from './scratch.js';

export const ngramCount = (tokens: readonly number[], order: number): number =>
  Math.max(0, tokens.length - order + 1);

/** The F1 of the n-grams of one order. */
export function ngramOverlap(response: number[], reference: number[], order: number): number {
  const matches = ngramMatches(response, [reference], order)[order - 1]!;
  return fMeasure(matches, ngramCount(response, order), ngramCount(reference, order));
}

// The fields of a slot in the hash table. A slot whose count is 0 is free.
const PREFIX = 0;
const TOKEN = 1;
const COUNT = 2;
const MATCHED = 3;
const SEEN = 4;
const SEEN_IN = 5;
const FIELDS = 6;

const UNMATCHED = -1;

const tableSpace = scratch();
const gramSpace = scratch();

/**
 * How many of the response's n-grams the references have, for each order from 1. An n-gram counts
 * no more often than it occurs in any one reference.
 *
 * An n-gram is keyed by its last token and the slot that its prefix had in the order before, so
 * none is ever built, and one whose prefix found no match is never looked at.
 */
export function ngramMatches(
  response: readonly number[],
  references: readonly (readonly number[])[],
  orders: number,
): number[] {
  const bits = 33 - Math.clz32(response.length);
  const size = FIELDS << bits;
  const grams = gramSpace(references.reduce((sum, { length }) => sum + length, response.length));
  const matches: number[] = [];

  for (let last = 0; last < orders; last++) {
    const table = tableSpace(size);
    for (let i = 0; i + last < response.length; i++) {
      const prefix = grams[i]!;
      if (prefix === UNMATCHED) continue;
      const token = response[i + last]!;
      const slot = (grams[i] = find(table, bits, prefix, token));
      table[slot + PREFIX] = prefix;
      table[slot + TOKEN] = token;
      table[slot + COUNT]!++;
    }

    let matched = 0;
    let start = response.length;
    for (const reference of references) {
      for (let i = 0; i + last < reference.length; i++) {
        const prefix = grams[start + i]!;
        if (prefix === UNMATCHED) continue;
        const slot = find(table, bits, prefix, reference[i + last]!);
        grams[start + i] = table[slot + COUNT] ? slot : UNMATCHED;
        if (table[slot + MATCHED] === table[slot + COUNT]) continue;
        const seen = table[slot + SEEN_IN] === start ? table[slot + SEEN]! + 1 : 1;
        table[slot + SEEN] = seen;
        table[slot + SEEN_IN] = start;
        if (seen > table[slot + MATCHED]!) {
          table[slot + MATCHED] = seen;
          matched++;
        }
      }
      start += reference.length;
    }
    matches.push(matched);

    for (let i = 0; i + last < response.length; i++) {
      if (grams[i] !== UNMATCHED && !table[grams[i]! + MATCHED]) grams[i] = UNMATCHED;
    }
  }
  return matches;
}

/** The slot that holds this n-gram, or else the free one where it belongs. */
function find(table: Int32Array, bits: number, prefix: number, token: number): number {
  let index = Math.imul(Math.imul(prefix, 0x85ebca6b) + token, 0x9e3779b1) >>> (32 - bits);
  for (;;) {
    const slot = index * FIELDS;
    if (!table[slot + COUNT]) return slot;
    if (table[slot + TOKEN] === token && table[slot + PREFIX] === prefix) return slot;
    index = (index + 1) & ((1 << bits) - 1);
  }
}
