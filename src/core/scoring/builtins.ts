import { exactMatch } from './exact-match.js';
import type { BuiltinMetric } from './types.js';

const metrics: BuiltinMetric[] = [exactMatch];

/** By name, in the order that lists show them. An alias is a key that is not its metric's name. */
export const builtinMetrics: ReadonlyMap<string, BuiltinMetric> = new Map(
  metrics.map((metric) => [metric.name, metric]),
);
