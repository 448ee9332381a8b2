import { isDeepStrictEqual } from 'node:util';
import type { ModelRequest } from '../models/types.js';
import type { JudgeMetric, PairwiseMetric, Segment } from '../run/plan.js';
import type { Values } from '../scoring/types.js';
import { fillTemplate } from '../template/fill.js';
import { formatLine, replySchema } from './format.js';

type Side = keyof PairwiseMetric['pair'];

/** A template may spell one side in two ways, as `response` and `prediction`. */
function sideOf(segment: Segment, { pair, inputs }: PairwiseMetric): Side | undefined {
  if (typeof segment === 'string') return undefined;
  const sides = ['baseline', 'candidate'] as const;
  const input = inputs[segment.name];
  return (
    sides.find((side) => pair[side] === segment.name) ??
    sides.find((side) => input && isDeepStrictEqual(input, inputs[pair[side]]))
  );
}

function swapSides(metric: PairwiseMetric): Segment[] {
  return metric.template.map((segment) => {
    const side = sideOf(segment, metric);
    return side ? { name: metric.pair[side === 'baseline' ? 'candidate' : 'baseline'] } : segment;
  });
}

/** Whether the judge knows the baseline as A. */
export function showsBaselineFirst(metric: PairwiseMetric, swapped: boolean): boolean {
  const first = metric.template.map((segment) => sideOf(segment, metric)).find(Boolean);
  return (first === 'baseline') !== swapped;
}

/** Whether the responses are swapped, for each distinct request that the judge is sent. */
export const ordersOf = (metric: JudgeMetric): boolean[] =>
  metric.kind === 'pairwise' && metric.flipEnabled ? [false, true] : [false];

/** Orders alternate, so that a sample keeps its order, and its cached reply, as the count grows. */
export const isSwapped = (metric: JudgeMetric, sample: number): boolean =>
  ordersOf(metric)[sample % 2] ?? false;

/** Exactly what the judge is sent. The marks locate each value in the one message. */
export function judgeRequest(
  metric: JudgeMetric,
  values: Values,
  swapped = false,
): { request: ModelRequest; marks: ReturnType<typeof fillTemplate>['marks'] } {
  const template = swapped && metric.kind === 'pairwise' ? swapSides(metric) : metric.template;
  const { text, marks } = fillTemplate(template, values);
  const gap = text.endsWith('\n') ? '\n' : '\n\n';
  const request: ModelRequest = {
    model: metric.judge,
    ...(metric.systemInstruction ? { system: metric.systemInstruction } : {}),
    messages: [{ role: 'user', text: text + gap + formatLine(metric) }],
    config: metric.generationConfig,
    schema: replySchema(metric),
  };
  return { request, marks };
}
