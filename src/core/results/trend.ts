import type { TrendPoint } from '../report/charts/trend-plot.js';
import { describeSummary, runTitle } from '../report/format.js';
import type { Metric } from '../run/plan.js';
import type { MetricSummary } from '../stats/types.js';
import type { RunManifest } from '../store/manifest.js';
import { definitionText, settingsOf } from './definitions.js';
import { formatDate } from './run-facts.js';

export interface TrendRun extends TrendPoint {
  id: string;
  title: string;
  date: string;
  interval: string;
  scored: string;
  /** Why this figure may not be comparable with the one before it. */
  caveats: string[];
}

export interface Trend {
  /** As the newest run defines it. */
  metric: Metric;
  runs: TrendRun[];
}

const recipeOf = (metric: Metric) =>
  JSON.stringify([definitionText(metric), ...settingsOf(metric)]);

function trendOf(name: string, oldestFirst: RunManifest[]): Trend | undefined {
  const measured = oldestFirst.flatMap((run) => {
    const index = run.plan.metrics.findIndex((metric) => metric.name === name);
    const [metric, summary] = [run.plan.metrics[index], run.summaries[index]];
    const { mean_distance, mean, candidate_model_win_rate } = summary?.figures ?? {};
    const value = mean_distance ?? mean ?? candidate_model_win_rate;
    return metric && summary && value != null ? { run, metric, summary, value } : [];
  });
  const runs = measured.map(({ run, metric, summary, value }, index): TrendRun => {
    const before = measured[index - 1];
    const words = describeSummary(metric, summary, run.rowCount);
    // The stored interval is that of the mean, not of the distance from the best.
    const { ci95_low, ci95_high }: MetricSummary['figures'] =
      typeof metric.best === 'number' ? {} : summary.figures;
    const [title, date] = [runTitle(run), formatDate(run.startedAt)];
    return {
      id: run.id,
      title,
      date,
      tick: String(index + 1),
      label: `${title}, ${date}`,
      series: run.plan.candidate?.name ?? '',
      value,
      low: ci95_low ?? undefined,
      high: ci95_high ?? undefined,
      interval: ci95_low == null ? '' : words.interval,
      scored: words.scored,
      caveats: [
        ...(run.status === 'done' ? [] : [run.status]),
        ...(before && recipeOf(before.metric) !== recipeOf(metric) ? ['metric changed'] : []),
        ...(before && before.run.fingerprint !== run.fingerprint ? ['dataset changed'] : []),
      ],
    };
  });
  const newest = measured.at(-1);
  return newest && { metric: newest.metric, runs };
}

/** Each metric's figure across runs, oldest first. Those of the newest run lead. */
export function trendsOf(newestFirst: RunManifest[]): Trend[] {
  const names = new Set(newestFirst.flatMap(({ plan }) => plan.metrics.map(({ name }) => name)));
  const oldestFirst = newestFirst.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
  return [...names].flatMap((name) => trendOf(name, oldestFirst) ?? []);
}
