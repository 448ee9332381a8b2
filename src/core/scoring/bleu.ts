import * as z from 'zod';
import { flag, localMetric, textScorer, ZERO_TO_ONE } from './metric.js';
import { summedCorpus } from './summed-corpus.js';
import { encoder } from './text/encode.js';
import { ngramCount, ngramMatches } from './text/ngrams.js';
import { bleuTokenizers } from './text/tokenizers.js';

const ORDERS = 4;

/** The matches of each order, the response's n-grams of each order, and the reference's length. */
function countsOf([response, ...references]: number[][]): number[] {
  const counts = ngramMatches(response!, references, ORDERS);
  for (let order = 1; order <= ORDERS; order++) counts.push(ngramCount(response!, order));
  const distance = (length: number) => Math.abs(length - response!.length);
  const lengths = references.map(({ length }) => length);
  counts.push(lengths.reduce((a, b) => ((distance(a) - distance(b) || a - b) < 0 ? a : b)));
  return counts;
}

function bleuOf(counts: number[], effectiveOrder: boolean): number {
  if (counts[0] === 0) return 0;
  let product = 1;
  let smoothing = 1;
  let orders = 0;
  for (; orders < ORDERS && counts[ORDERS + orders]; orders++) {
    product *= (counts[orders] || (smoothing /= 2)) / counts[ORDERS + orders]!;
  }
  if (orders < ORDERS && !effectiveOrder) return 0;
  const brevityPenalty = Math.min(1, Math.exp(1 - counts[2 * ORDERS]! / counts[ORDERS]!));
  return brevityPenalty * product ** (1 / orders);
}

export const bleu = localMetric({
  name: 'bleu',
  description: 'How much of the response is in the reference, in runs of up to four words.',
  scale: ZERO_TO_ONE,
  options: z.strictObject({
    tokenizer: z
      .enum(['default', '13a', 'zh', 'char'])
      .default('default')
      .describe("`default` suits every script. The others are sacreBLEU's."),
    use_effective_order: flag(true, 'Let a response of under four tokens score above 0.'),
  }),
  scorer({ tokenizer, use_effective_order }) {
    const encode = encoder(bleuTokenizers[tokenizer]);
    return textScorer((texts) => {
      const tally = countsOf(encode(texts).map(({ tokens }) => tokens));
      return { status: 'scored', score: bleuOf(tally, use_effective_order), tally };
    });
  },
  corpus: ({ use_effective_order }) => summedCorpus((sums) => bleuOf(sums, use_effective_order)),
});
