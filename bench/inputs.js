// Seeded rows that no cache can flatter: no two are alike, and words follow Zipf's law.
import { appendFileSync } from 'node:fs';
import { seeded } from '../test/support/random.js';

const VOCABULARY = 30_000;
const SYLLABLES = 'ba ce di fo gu ha ke li mo nu pa re si to vu wa ex in or al'.split(' ');

const wordOf = (rank) =>
  [...rank.toString(SYLLABLES.length)]
    .map((it) => SYLLABLES[parseInt(it, SYLLABLES.length)])
    .join('');

const WORDS = Array.from({ length: VOCABULARY }, (_, rank) => wordOf(rank));

/** Each response keeps about two thirds of its reference's words. */
export function* textRows(count, words = 42) {
  const { random } = seeded(count);
  const word = () => WORDS[Math.floor(VOCABULARY ** random()) - 1];
  const punctuate = (it, i) => (i % 14 === 13 ? `${it}.` : i % 14 === 5 ? `${it},` : it);
  for (let id = 0; id < count; id++) {
    const reference = Array.from({ length: words }, word);
    const response = reference.map((it) => (random() < 0.35 ? word() : it));
    yield {
      id,
      response: response.map(punctuate).join(' '),
      reference: reference.map(punctuate).join(' '),
    };
  }
}

/** Writes JSONL or CSV, by the path's extension. */
export function writeTextRows(path, count, words) {
  const isCsv = path.endsWith('.csv');
  let lines = isCsv ? ['id,response,reference\n'] : [];
  for (const row of textRows(count, words)) {
    const line = isCsv ? `${row.id},"${row.response}","${row.reference}"` : JSON.stringify(row);
    if (lines.push(`${line}\n`) < 10_000) continue;
    appendFileSync(path, lines.join(''));
    lines = [];
  }
  appendFileSync(path, lines.join(''));
  return path;
}
