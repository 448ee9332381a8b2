import type { MetricSummary } from './types.js';

/** Every figure under its full key, such as `fluency/mean`. */
export function summaryMetrics(summaries: MetricSummary[]): Record<string, number | null> {
  return Object.fromEntries(
    summaries.flatMap(({ name, figures }) =>
      Object.entries(figures).map(([key, value]) => [`${name}/${key}`, value]),
    ),
  );
}
