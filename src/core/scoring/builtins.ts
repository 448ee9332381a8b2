import { comet, metricx } from '../vertex/translation.js';
import { bleu } from './bleu.js';
import { chrf } from './chrf.js';
import { classification } from './classification.js';
import { embeddingSimilarity } from './embedding-similarity.js';
import { exactMatch } from './exact-match.js';
import { rougeL, rougeLSum, rougeN } from './rouge.js';
import { tokenF1 } from './token-f1.js';
import { firstCallMetrics } from './tools/first-call.js';
import { trajectoryMetrics } from './tools/trajectory.js';
import type { BuiltinMetric } from './types.js';

const metrics: BuiltinMetric[] = [
  exactMatch,
  bleu,
  chrf,
  ...rougeN,
  rougeL,
  rougeLSum,
  tokenF1,
  classification,
  embeddingSimilarity,
  comet,
  metricx,
  ...firstCallMetrics,
  ...trajectoryMetrics,
];

/** By name, in the order that lists show them. An alias is a key that is not its metric's name. */
export const builtinMetrics: ReadonlyMap<string, BuiltinMetric> = new Map([
  ...metrics.map((metric) => [metric.name, metric] as const),
  ['rouge', rougeLSum],
]);
