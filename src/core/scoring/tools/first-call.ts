import type { Cell } from '../../dataset/types.js';
import { localMetric, NO_OPTIONS, scored, ZERO_OR_ONE, ZERO_TO_ONE } from '../metric.js';
import { callScorer, identity, readCalls, type Call } from './calls.js';

/** When the reference calls nothing, the right response is to call nothing. */
const firstCallScorer = (score: (predicted: Call, expected: Call) => number | boolean) => () =>
  callScorer(['response', 'reference'], (predicted, [expected]) => {
    if (!expected) return predicted.length === 0;
    return predicted[0] ? score(predicted[0], expected) : 0;
  });

const parameterScorer = (agree: (predicted: Cell, expected: Cell) => boolean) =>
  firstCallScorer(({ arguments: given }, expected) => {
    const entries = Object.entries(expected.arguments);
    if (entries.length === 0) return Object.keys(given).length === 0;
    const matches = entries.filter(
      ([key, value]) => Object.hasOwn(given, key) && agree(given[key]!, value),
    );
    return matches.length / entries.length;
  });

export const firstCallMetrics = [
  localMetric({
    name: 'tool_call_valid',
    description: "Whether the response's first tool call has a name and well-formed arguments.",
    inputs: ['response'],
    scale: ZERO_OR_ONE,
    options: NO_OPTIONS,
    scorer: () => (values) => scored(readCalls(values.response!)[0] !== undefined),
  }),
  localMetric({
    name: 'tool_name_match',
    description: 'Whether the first call is to the same tool as in the reference.',
    scale: ZERO_OR_ONE,
    options: NO_OPTIONS,
    scorer: firstCallScorer((predicted, expected) => predicted.name === expected.name),
  }),
  localMetric({
    name: 'tool_parameter_key_match',
    description: "The share of the reference's parameters that the first call has.",
    scale: ZERO_TO_ONE,
    options: NO_OPTIONS,
    scorer: parameterScorer(() => true),
  }),
  localMetric({
    name: 'tool_parameter_kv_match',
    description:
      "The share of the reference's parameters that the first call gives the same value.",
    scale: ZERO_TO_ONE,
    options: NO_OPTIONS,
    scorer: parameterScorer((predicted, expected) => identity(predicted) === identity(expected)),
  }),
];
