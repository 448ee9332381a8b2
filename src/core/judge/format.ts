// The reply format, said twice: as a schema for endpoints that can bind a reply, and in words.
import { allowedOn } from '../run/grading.js';
import type { JudgeMetric, Scale } from '../run/plan.js';

const POSITIONS = ['A', 'B', 'SAME'] as const;

export const verdictKey = (metric: JudgeMetric): string =>
  metric.kind === 'pairwise' ? 'pairwise_choice' : 'score';

/** The verdicts that count, as a phrase such as `one of 1, 2, 3`. */
export function allowedVerdicts({ kind, scale }: JudgeMetric): string {
  const spell = (verdict: string | number) => JSON.stringify(verdict);
  return kind === 'pairwise'
    ? `one of ${POSITIONS.map(spell).join(', ')}`
    : allowedOn(scale, spell);
}

/** It holds no example verdict, which a weak judge would copy. */
export function formatLine(metric: JudgeMetric): string {
  const positions =
    metric.kind === 'pairwise'
      ? ' A is the response shown first, B is the one shown second, and SAME means that neither is better.'
      : '';
  return (
    'Reply with one JSON object and nothing else; this overrides any format given above. ' +
    `Write "explanation" first, with your reasoning, then "${verdictKey(metric)}": ` +
    `${allowedVerdicts(metric)}.${positions}`
  );
}

function scoreSchema(scale: Scale | undefined): object {
  if (!scale) return { type: 'number' };
  if (scale.kind === 'range') return { type: 'number', minimum: scale.min, maximum: scale.max };
  if (scale.kind === 'words') return { type: 'string', enum: Object.keys(scale.words) };
  return { type: scale.values.every(Number.isInteger) ? 'integer' : 'number', enum: scale.values };
}

/**
 * Uses only keywords that Gemini, OpenAI's strict mode and llama.cpp share. The reasoning comes
 * first both as written and alphabetically, so it does on an endpoint that sorts keys too.
 */
export function replySchema(metric: JudgeMetric): Record<string, unknown> {
  const key = verdictKey(metric);
  const verdict =
    metric.kind === 'pairwise' ? { type: 'string', enum: POSITIONS } : scoreSchema(metric.scale);
  return {
    type: 'object',
    properties: { explanation: { type: 'string' }, [key]: verdict },
    required: ['explanation', key],
    additionalProperties: false,
  };
}
