import { summaryMetrics } from '../stats/figures.js';
import type { RunManifest } from '../store/manifest.js';
import { meets } from './grading.js';
import type { Threshold } from './plan.js';

export interface ThresholdResult extends Threshold {
  value: number | null;
  /** `incomplete` is never a pass: the rows that are missing could have changed the figure. */
  verdict: 'met' | 'missed' | 'incomplete';
}

/** Every row has every verdict that was asked for. */
export function isComplete({ status, summaries }: RunManifest): boolean {
  return (
    status === 'done' && summaries.every(({ figures }) => !figures.unscored && !figures.incomplete)
  );
}

export function checkThresholds(run: RunManifest): ThresholdResult[] {
  const figures = summaryMetrics(run.summaries);
  const complete = isComplete(run);
  return run.plan.thresholds.map((threshold) => {
    const value = figures[threshold.key] ?? null;
    const missed = value === null ? complete : !meets(value, threshold.condition);
    return { ...threshold, value, verdict: missed ? 'missed' : complete ? 'met' : 'incomplete' };
  });
}

/** How runs that were made together end as a gate. */
export function verdictOf(runs: RunManifest[]) {
  if (runs.some(({ status }) => status === 'cancelled')) return 'cancelled';
  if (runs.some(({ status }) => status !== 'done')) return 'stopped';
  const verdicts = runs.flatMap(checkThresholds).map(({ verdict }) => verdict);
  if (verdicts.includes('missed')) return 'missed';
  const unscored = runs.some(({ summaries }) => summaries.some(({ figures }) => figures.unscored));
  return unscored || verdicts.includes('incomplete') ? 'incomplete' : 'passed';
}

/** `fluency`, for a threshold on `fluency/mean`. */
export const metricNameOf = ({ key }: Threshold): string => key.slice(0, key.lastIndexOf('/'));
