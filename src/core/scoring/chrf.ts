import { localMetric, NO_OPTIONS, textScorer, ZERO_TO_ONE } from './metric.js';
import { summedCorpus } from './summed-corpus.js';
import { ngramCount, ngramMatches } from './text/ngrams.js';
import { withoutSpaces } from './text/tokenizers.js';

const ORDERS = 6;
const BETA = 2;

function codePoints(text: string): number[] {
  const points: number[] = [];
  for (let i = 0; i < text.length; i++) {
    const point = text.codePointAt(i)!;
    points.push(point);
    if (point > 0xffff) i++;
  }
  return points;
}

/** For each order: the matches, the response's n-grams and the reference's. */
function countsOf(response: number[], reference: number[]): number[] {
  const counts: number[] = [];
  ngramMatches(response, [reference], ORDERS).forEach((matches, i) => {
    const expected = ngramCount(reference, i + 1);
    // As in sacreBLEU, an order that the reference lacks does not lower the corpus's precision.
    counts.push(matches, expected && ngramCount(response, i + 1), expected);
  });
  return counts;
}

function chrfOf(counts: number[]): number {
  if (counts[0] === 0) return 0;
  let precisions = 0;
  let recalls = 0;
  let orders = 0;
  for (let at = 0; counts[at + 1]; at += 3, orders++) {
    precisions += counts[at]! / counts[at + 1]!;
    recalls += counts[at]! / counts[at + 2]!;
  }
  return ((1 + BETA ** 2) * precisions * recalls) / (BETA ** 2 * precisions + recalls) / orders;
}

export const chrf = localMetric({
  name: 'chrf',
  description: 'Overlap with the reference in runs of up to six characters, in any language.',
  scale: ZERO_TO_ONE,
  options: NO_OPTIONS,
  scorer: () =>
    textScorer((texts) => {
      const [response, ...references] = texts.map((text) => codePoints(withoutSpaces(text)));
      const tally = references
        .map((reference) => countsOf(response!, reference))
        .reduce((best, counts) => (chrfOf(counts) > chrfOf(best) ? counts : best));
      return { status: 'scored', score: chrfOf(tally), tally };
    }),
  corpus: () => summedCorpus(chrfOf),
});
