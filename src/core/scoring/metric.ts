import * as z from 'zod';
import { cellText, isCells, structured } from '../dataset/cells.js';
import type { Cell } from '../dataset/types.js';
import { unscored, type Outcome, type Scored } from '../run/outcome.js';
import type { Scale } from '../run/plan.js';
import type { Corpus, LocalMetric, Values } from './types.js';

export const ZERO_OR_ONE: Scale = { kind: 'list', values: [0, 1] };
export const ZERO_TO_ONE: Scale = { kind: 'range', min: 0, max: 1 };

export const scored = (score: number | boolean): Scored => ({ status: 'scored', score: +score });

export const NO_OPTIONS = z.strictObject({});

export const flag = (byDefault: boolean, description: string) =>
  z.boolean().default(byDefault).describe(description);

interface Definition<Schema extends z.ZodObject> {
  name: string;
  description: string;
  /** `response` and `reference`, unless given. */
  inputs?: string[];
  scale: Scale;
  options: Schema;
  scorer(options: z.output<Schema>): (values: Values) => Outcome;
  corpus?(options: z.output<Schema>): Corpus;
}

/** Types a metric's options by its schema, which has checked them before any scorer is made. */
export function localMetric<Schema extends z.ZodObject>({
  inputs = ['response', 'reference'],
  ...definition
}: Definition<Schema>): LocalMetric {
  return { kind: 'local', best: 'high', inputs: () => inputs, ...definition };
}

/** The response, then each acceptable reference. */
export type Texts = [response: string, ...references: string[]];

export const NO_REFERENCE = unscored('The reference is an empty list.');

export function textsOf(values: Values): Texts {
  const { response, reference } = values as Record<'response' | 'reference', Cell>;
  if (typeof response === 'string' && typeof reference === 'string') return [response, reference];
  // A list lists acceptable answers, unless the answer is itself a list.
  if (Array.isArray(reference) && !Array.isArray(structured(response))) {
    return [cellText(response), ...reference.filter((cell) => cell !== null).map(cellText)];
  }
  // JSON text is respaced to meet an object or a list, whose own spacing is gone.
  const isJson = [response, reference].some((cell) => Array.isArray(cell) || isCells(cell));
  return [response, reference].map((cell) => cellText(isJson ? structured(cell) : cell)) as Texts;
}

export const textScorer =
  (score: (texts: Texts) => Outcome) =>
  (values: Values): Outcome => {
    const texts = textsOf(values);
    return texts.length > 1 ? score(texts) : NO_REFERENCE;
  };

/** The response's score against whichever reference suits it best. */
export function bestScore<Text>(
  texts: readonly Text[],
  score: (response: Text, reference: Text) => number,
): number {
  let best = -Infinity;
  for (let i = 1; i < texts.length; i++) best = Math.max(best, score(texts[0]!, texts[i]!));
  return best;
}
