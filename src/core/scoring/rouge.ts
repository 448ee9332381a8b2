import * as z from 'zod';
import { unscored, type Outcome } from '../run/outcome.js';
import { fMeasure } from '../stats/confusion.js';
import { bestScore, flag, localMetric, scored, textScorer, ZERO_TO_ONE } from './metric.js';
import { encoder, type Encoded } from './text/encode.js';
import { ngramOverlap } from './text/ngrams.js';
import { porterStem } from './text/porter.js';
import { sentencePerLine } from './text/sentences.js';
import { lineUnionLength, subsequenceLength } from './text/subsequence.js';
import { rougeTokenizers, type Tokenizer } from './text/tokenizers.js';

/** Subsequences take time in proportion to the product of the two lengths. */
const MAX_LENGTH_PRODUCT = 100_000 ** 2;

// Vertex AI takes the same options for every ROUGE type, and so do we.
const options = z.strictObject({
  tokenizer: z
    .enum(['default', 'ascii'])
    .default('default')
    .describe(
      "`default` suits every script. `ascii` is rouge-score's, and keeps only a-z and 0-9.",
    ),
  use_stemmer: flag(false, 'Match English words by their Porter stems.'),
  split_summaries: flag(false, 'In `rouge_l_sum`, split at sentence ends as well as line breaks.'),
});

const tokenizers = new Map<string, Tokenizer>();

/** Equal options give the same function, by which metrics share their tokens. */
function tokenizerFor({ tokenizer, use_stemmer, split_summaries }: z.output<typeof options>) {
  const key = [tokenizer, use_stemmer, split_summaries].join();
  if (!tokenizers.has(key)) {
    tokenizers.set(key, (text) => {
      const words = rougeTokenizers[tokenizer](split_summaries ? sentencePerLine(text) : text);
      return use_stemmer ? words.map(porterStem) : words;
    });
  }
  return tokenizers.get(key)!;
}

const rouge = (name: string, description: string, score: (texts: Encoded[]) => Outcome) =>
  localMetric({
    name,
    description,
    scale: ZERO_TO_ONE,
    options,
    scorer(chosen) {
      const encode = encoder(tokenizerFor(chosen));
      return textScorer((texts) => score(encode(texts)));
    },
  });

export const rougeN = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((order) =>
  rouge(
    `rouge_${order}`,
    `Overlap with the reference in ${order === 1 ? 'single words' : `runs of ${order} words`}.`,
    (texts) => scored(bestScore(texts, (a, b) => ngramOverlap(a.tokens, b.tokens, order))),
  ),
);

const bySubsequence =
  (matches: (response: Encoded, reference: Encoded) => number) => (texts: Encoded[]) => {
    if (bestScore(texts, (a, b) => a.tokens.length * b.tokens.length) > MAX_LENGTH_PRODUCT) {
      return unscored(
        'The texts are too long for ROUGE-L, whose limit is 100,000 words against 100,000. ' +
          'rouge_1 and rouge_2 have no such limit.',
      );
    }
    return scored(
      bestScore(texts, (a, b) => fMeasure(matches(a, b), a.tokens.length, b.tokens.length)),
    );
  };

export const rougeL = rouge(
  'rouge_l',
  'The words that the response and the reference have in the same order.',
  bySubsequence((response, reference) => subsequenceLength(response.tokens, reference.tokens)),
);

export const rougeLSum = rouge(
  'rouge_l_sum',
  'ROUGE-L line by line, so the order of the lines does not matter. Suits summaries.',
  bySubsequence(lineUnionLength),
);
