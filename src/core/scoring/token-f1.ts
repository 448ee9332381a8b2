import * as z from 'zod';
import { bestScore, flag, localMetric, scored, textScorer, ZERO_TO_ONE } from './metric.js';
import { encoder } from './text/encode.js';
import { ngramOverlap } from './text/ngrams.js';
import { answerTokenizer, type Tokenizer } from './text/tokenizers.js';

const ARTICLES = new Set(['a', 'an', 'the']);

/** An answer that is only an article, such as the choice "A", keeps it. */
const withoutArticles: Tokenizer = (text) => {
  const words = answerTokenizer(text);
  const kept = words.filter((word) => !ARTICLES.has(word));
  return kept.length > 0 ? kept : words;
};

export const tokenF1 = localMetric({
  name: 'token_f1',
  description: 'Word overlap with a short answer, ignoring case, punctuation and articles.',
  scale: ZERO_TO_ONE,
  options: z.strictObject({ ignore_articles: flag(true, 'Leave out "a", "an" and "the".') }),
  scorer({ ignore_articles }) {
    const encode = encoder(ignore_articles ? withoutArticles : answerTokenizer);
    return textScorer((texts) => {
      // Answers without words, such as "?" or nothing at all, can still be the same.
      if (texts.includes(texts[0], 1)) return scored(1);
      return scored(bestScore(encode(texts), (a, b) => ngramOverlap(a.tokens, b.tokens, 1)));
    });
  },
});
