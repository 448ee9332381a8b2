// Figures in words, the same in the terminal, the editor and exports.
import type { Usage } from '../models/types.js';
import type { Estimate } from '../run/estimate.js';
import { boundsOf, meets } from '../run/grading.js';
import type { Choice, Outcome } from '../run/outcome.js';
import type { Best, Condition, Metric, Scale } from '../run/plan.js';
import type { ThresholdResult } from '../run/thresholds.js';
import { fileName } from '../short-text.js';
import type { MetricSummary } from '../stats/types.js';
import type { RunManifest } from '../store/manifest.js';

const NO_FIGURE = '–';

const CHOICE_LABELS: Record<Choice, string> = { CANDIDATE: 'win', TIE: 'tie', BASELINE: 'loss' };

/** Three decimals up to 1, two above it, and none for a whole number. A tiny one is not 0.000. */
export function formatFigure(value: number | null | undefined): string {
  if (value == null) return NO_FIGURE;
  if (Math.abs(value - Math.round(value)) < 1e-9) return String(Math.round(value));
  if (Math.abs(value) < 0.0005) return value.toPrecision(2);
  return value.toFixed(Math.abs(value) < 1 ? 3 : 2);
}

/** Never rounds to all or nothing, which would hide the rows that differ. */
export function formatPercent(share: number | null | undefined): string {
  if (share == null) return NO_FIGURE;
  if (share > 0 && share < 0.0005) return '<0.1%';
  if (share < 1 && share >= 0.9995) return '>99.9%';
  return `${Number((share * 100).toFixed(1))}%`;
}

// Intl would do this, but loading its data costs a short run a tenth of its time.
export const formatCount = (count: number): string =>
  String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const conditionLabel = ({ operator, value }: Condition): string => `${operator} ${value}`;

export function scaleLabel(scale: Scale): string {
  if (scale.kind === 'words') return Object.keys(scale.words).join(' / ');
  if (scale.kind === 'list' && scale.values.length === 2) return boundsOf(scale).join(' or ');
  return boundsOf(scale).join(' to ');
}

/** Empty for the usual direction, in which higher is better. */
export function bestLabel(best: Best): string {
  return best === 'high' ? '' : best === 'low' ? 'lower is better' : `${best} is best`;
}

export const offScaleReason = (score: number, scale: Scale): string =>
  `The score ${score} is off the scale (${scaleLabel(scale)}).`;

export function outcomeLabel({ scale }: Metric, outcome: Outcome): string {
  if (outcome.status === 'unscored') return 'unscored';
  if (outcome.status === 'chosen') return CHOICE_LABELS[outcome.choice];
  const words = scale?.kind === 'words' ? Object.entries(scale.words) : [];
  const word = words.find(([, value]) => value === outcome.score);
  return word?.[0] ?? formatFigure(outcome.score);
}

/** A summary in its parts, for layouts that place them apart. */
export function describeSummary(metric: Metric, { figures }: MetricSummary, rowCount: number) {
  const pairwise = metric.kind === 'pairwise';
  const format = pairwise ? formatPercent : formatFigure;
  const detail = (label: string, key: string, show = formatFigure) =>
    figures[key] == null ? [] : [`${label} ${show(figures[key])}`];
  // A t interval can pass the end of the scale, where no mean can lie.
  const [least, most] = !pairwise && metric.scale ? boundsOf(metric.scale) : [-Infinity, Infinity];
  const { ci95_low: low, ci95_high: high } = figures;
  return {
    label: pairwise ? 'wins' : 'mean',
    value: format(pairwise ? figures.candidate_model_win_rate : figures.mean),
    interval:
      low == null ? '' : `${format(Math.max(low, least))} to ${format(Math.min(high!, most))}`,
    scored: `${formatCount(figures.scored ?? 0)} of ${formatCount(rowCount)}`,
    details: [
      ...detail('ties', 'tie_rate', formatPercent),
      ...detail('losses', 'baseline_model_win_rate', formatPercent),
      ...detail('same when swapped', 'position_consistency', formatPercent),
      ...detail(`distance from ${metric.best}:`, 'mean_distance'),
      ...detail('pass', 'pass_rate', formatPercent),
      ...detail('corpus', 'corpus'),
      ...detail('macro F1', 'f1_macro'),
      ...detail('weighted F1', 'f1_weighted'),
      ...(figures.incomplete ? [`${counted(figures.incomplete, 'row')} short of samples`] : []),
    ],
  };
}

/** Such as `mean 4.25 (95% CI 4.02 to 4.48) · pass 80% · 40 of 40 scored`. */
export function summaryLine(metric: Metric, summary: MetricSummary, rowCount: number): string {
  const { label, value, interval, scored, details } = describeSummary(metric, summary, rowCount);
  const headline = `${label} ${value}${interval && ` (95% CI ${interval})`}`;
  return [...(value === NO_FIGURE ? [] : [headline]), ...details, `${scored} scored`].join(' · ');
}

/** Empty for a run that needed no model. */
export function usageLine(usage: Usage): string {
  const { calls, cache_hits, input_tokens, output_tokens, thinking_tokens } = usage;
  if (calls + cache_hits === 0) return '';
  const thinking = thinking_tokens > 0 ? ` (${formatCount(thinking_tokens)} thinking)` : '';
  const tokens = `${formatCount(input_tokens)} tokens in, ${formatCount(output_tokens)} out${thinking}`;
  return [counted(calls, 'call'), counted(cache_hits, 'cache hit'), tokens].join(' · ');
}

export function estimateLine(estimate: Estimate): string {
  const { calls, cached, inputTokens, outputTokens, cost, upperBound } = estimate;
  const tokens = `about ${formatCount(inputTokens)} tokens in and ${formatCount(outputTokens)} out`;
  return [
    `${upperBound && calls > 0 ? 'up to ' : ''}${counted(calls, 'new call')}`,
    ...(cached > 0 ? [`${formatCount(cached)} cached`] : []),
    ...(calls > 0 ? [tokens] : []),
    ...(cost === undefined
      ? []
      : [`cost about ${cost < 1 ? cost.toPrecision(2) : cost.toFixed(2)}`]),
  ].join(' · ');
}

export function thresholdLine({ key, condition, value, verdict }: ThresholdResult): string {
  const result = verdict === 'incomplete' ? 'not met, as the run is incomplete' : verdict;
  // Rounded, a narrow miss would read as a pass.
  const looksMet = value !== null && meets(Number(formatFigure(value)), condition);
  const shown = verdict === 'missed' && looksMet ? String(value) : formatFigure(value);
  return `${key} ${conditionLabel(condition)}: ${result} (${shown})`;
}

/** The run's own name, else what was run. */
export function runTitle({ name, plan }: RunManifest): string {
  // A candidate file that is run by itself has named the candidate already.
  const candidate = (name || plan.candidate?.file !== plan.file) && plan.candidate?.name;
  return [name ?? fileName(plan.file), candidate].filter(Boolean).join(' · ');
}
