import * as z from 'zod';
import type { Scale } from '../../run/plan.js';
import { flag, localMetric, scored, ZERO_OR_ONE, ZERO_TO_ONE } from '../metric.js';
import { callScorer, identity, readCalls, type Call } from './calls.js';

const INPUTS: [string, string] = ['predicted_trajectory', 'reference_trajectory'];

const options = z.strictObject({
  ignore_arguments: flag(false, 'Compare calls by the name of the tool alone.'),
});

function trajectoryMetric(
  name: string,
  description: string,
  scale: Scale,
  score: (predicted: string[], expected: string[]) => number | boolean,
) {
  return localMetric({
    name,
    description,
    inputs: INPUTS,
    scale,
    options,
    scorer({ ignore_arguments }) {
      const step = (call: Call) =>
        ignore_arguments ? call.name : identity([call.name, call.arguments]);
      return callScorer(
        INPUTS,
        (predicted, expected) =>
          predicted.every((call) => call !== undefined) &&
          score(predicted.map(step), expected.map(step)),
      );
    },
  });
}

/** Each step is matched at most once, so repeating a right call earns nothing. */
function sharedSteps(predicted: string[], expected: string[]): number {
  const wanted = new Map<string, number>();
  for (const step of expected) wanted.set(step, (wanted.get(step) ?? 0) + 1);
  return predicted.filter((step) => {
    const count = wanted.get(step) ?? 0;
    wanted.set(step, count - 1);
    return count > 0;
  }).length;
}

function hasInOrder(predicted: string[], expected: string[]): boolean {
  let found = 0;
  for (const step of predicted) if (step === expected[found]) found++;
  return found === expected.length;
}

export const trajectoryMetrics = [
  trajectoryMetric(
    'trajectory_exact_match',
    "Whether the agent made the reference's calls, in order, and no others.",
    ZERO_OR_ONE,
    (predicted, expected) =>
      predicted.length === expected.length && hasInOrder(predicted, expected),
  ),
  trajectoryMetric(
    'trajectory_in_order_match',
    "Whether the agent made the reference's calls in order, with or without others.",
    ZERO_OR_ONE,
    hasInOrder,
  ),
  trajectoryMetric(
    'trajectory_any_order_match',
    "Whether the agent made all of the reference's calls, in any order.",
    ZERO_OR_ONE,
    (predicted, expected) => sharedSteps(predicted, expected) === expected.length,
  ),
  trajectoryMetric(
    'trajectory_precision',
    "The share of the agent's calls that the reference has.",
    ZERO_TO_ONE,
    (predicted, expected) =>
      predicted.length ? sharedSteps(predicted, expected) / predicted.length : !expected.length,
  ),
  trajectoryMetric(
    'trajectory_recall',
    "The share of the reference's calls that the agent made.",
    ZERO_TO_ONE,
    (predicted, expected) =>
      expected.length ? sharedSteps(predicted, expected) / expected.length : 1,
  ),
  localMetric({
    name: 'trajectory_single_tool_use',
    description: 'Whether the agent called a given tool.',
    inputs: [INPUTS[0]],
    scale: ZERO_OR_ONE,
    options: z.strictObject({
      tool_name: z
        .string('must say which tool to look for, as in `tool_name: search`')
        .min(1)
        .describe('The tool to look for. Required.'),
    }),
    scorer:
      ({ tool_name }) =>
      (values) => {
        const calls = readCalls(values[INPUTS[0]]!);
        return scored(!calls.includes(undefined) && calls.some((call) => call?.name === tool_name));
      },
  }),
];
