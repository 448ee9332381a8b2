import * as z from 'zod';
import { unscored } from '../run/outcome.js';
import { bestScore, NO_REFERENCE, scored, textsOf } from './metric.js';
import type { Options, RemoteMetric, Values } from './types.js';

const isBlank = (text: string) => !text.trim();

const modelOf = (options: Options) => options.model as string;

/** Providers refuse to embed a blank text. */
function embeddable(values: Values): string[] {
  const [response, ...references] = textsOf(values);
  const texts = [response, ...references.filter((text) => !isBlank(text))];
  return isBlank(response) || texts.length < 2 ? [] : texts;
}

const dot = (a: number[], b: number[]) => a.reduce((sum, value, i) => sum + value * b[i]!, 0);

const cosine = (a: number[], b: number[]) =>
  a.length === b.length ? dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) : NaN;

export const embeddingSimilarity: RemoteMetric = {
  kind: 'remote',
  name: 'embedding_similarity',
  description: 'How close the response is to the reference in meaning, by an embedding model.',
  inputs: () => ['response', 'reference'],
  scale: { kind: 'range', min: -1, max: 1 },
  best: 'high',
  options: z.strictObject({
    model: z
      .string()
      .regex(/^[^/\s:]+\/\S+$/, 'must be a model, written as provider/model')
      .default('gemini/gemini-embedding-001')
      .describe('The embedding model, as `provider/model`.'),
  }),
  model: modelOf,

  async score(values, options, models, call) {
    const [response, ...references] = textsOf(values);
    if (references.length === 0) return NO_REFERENCE;
    if (references.every(isBlank)) return unscored('A blank reference has no embedding.');
    // Leaving it unscored would raise the mean of a model that answers nothing.
    if (isBlank(response)) return scored(0);

    const results = await Promise.all(
      embeddable(values).map((text) => models.embed(modelOf(options), text, call)),
    );
    const vectors: number[][] = [];
    for (const result of results) {
      if ('failure' in result) return unscored(result.failure);
      vectors.push(result.value);
    }
    const similarity = bestScore(vectors, cosine);
    return Number.isFinite(similarity)
      ? scored(Math.max(-1, Math.min(1, similarity)))
      : unscored(`${modelOf(options)} gave embeddings that are all zeros or differ in length.`);
  },

  uncached: (values, options, models) =>
    [...new Set(embeddable(values))].filter((text) => !models.isEmbedded(modelOf(options), text)),
};
