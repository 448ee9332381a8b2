// Calibration in words, the same in the terminal and the editor. Pages import this file.
import { counted, formatCount, formatFigure, formatPercent } from '../report/format.js';
import type { Agreement } from '../stats/agreement.js';
import type { Figures } from '../stats/bootstrap.js';
import type { Interval } from '../stats/intervals.js';
import type { Calibration, LeftOut } from './calibrate.js';
import type { Comparison } from './compare.js';

/** Under this, a bootstrap interval is itself unreliable: ten rows that agree give 100% to 100%. */
export const ENOUGH_LABELS = 30;

type Format = (value: number | null | undefined) => string;
type Wording = [title: string, format: Format, meaning: string];

const signed =
  (format: Format): Format =>
  (value) =>
    `${(value ?? 0) > 0 ? '+' : ''}${format(value)}`;

const twoPlaces: Format = (value) =>
  value == null ? formatFigure(value) : (Number(value.toFixed(2)) + 0).toFixed(2);

// prettier-ignore
const AGREEMENT: Record<string, Wording> = {
  accuracy: ['Accuracy', formatPercent, 'Rows where the verdict equals the label.'],
  accuracy_balanced: ['Balanced accuracy', formatPercent, 'Accuracy with every label counting equally, however rare.'],
  f1_score_balanced: ['Balanced F1', twoPlaces, 'F1 of each label, weighted by how often people gave it.'],
  cohen_kappa: ["Cohen's kappa", twoPlaces, 'Agreement beyond chance: 0 is guessing and 1 is perfect.'],
  cohen_kappa_quadratic: ['Quadratic kappa', twoPlaces, 'Kappa in which a near miss counts for more than a far one.'],
  spearman: ['Spearman', twoPlaces, 'Whether the judge ranks the rows as the labels do.'],
  kendall_tau_b: ["Kendall's tau-b", twoPlaces, 'Whether pairs of rows come in the same order.'],
  pearson: ['Pearson', twoPlaces, 'Linear correlation of scores and labels.'],
  mean_absolute_error: ['Mean absolute error', twoPlaces, 'How far a score is from its label.'],
  mean_offset: ['Mean offset', signed(twoPlaces), 'Score less label: above 0, the judge scores higher than people.'],
};

// prettier-ignore
const BIAS: Record<string, Wording> = {
  position_consistency: ['Same when swapped', formatPercent, 'Rows whose verdict holds when the responses change places.'],
  accuracy_per_order: ['Accuracy per order', formatPercent, 'Each order scored alone, then averaged.'],
  sample_agreement: ['Samples agree', formatPercent, 'Pairs of samples of one request that give the same verdict.'],
  longer_win_rate_judge: ['Longer wins, judge', formatPercent, 'How often the judge prefers the longer response.'],
  longer_win_rate_human: ['Longer wins, labels', formatPercent, 'How often the labels prefer the longer response.'],
  length_correlation_judge: ['Length and verdicts', twoPlaces, 'Rank correlation of length with a better score.'],
  length_correlation_human: ['Length and labels', twoPlaces, 'Rank correlation of length with a better label.'],
  length_bias: ['Length bias', signed(twoPlaces), 'The judge less the labels: above 0, it favours length more.'],
};

/** Resamples that all agree give an interval of no width, which would pass for certainty. */
const intervalText = (interval: Interval | null | undefined, format: Format) =>
  interval && interval[1] - interval[0] > 1e-9 ? interval.map(format).join(' to ') : '';

function describeFigures(wordings: Record<string, Wording>, { figures, intervals }: Calibration) {
  return Object.entries(wordings)
    .filter(([key]) => figures[key] != null)
    .map(([key, [title, format, meaning]]) => {
      const interval = intervalText(intervals[key], format);
      return { key, title, meaning, value: format(figures[key]), interval };
    });
}

export const agreementFigures = (it: Calibration) => describeFigures(AGREEMENT, it);
export const biasFigures = (it: Calibration) => describeFigures(BIAS, it);

/** The one figure to judge by: on an ordered scale, a near miss is better than a far one. */
export const leadingKey = (figures: Figures): string =>
  'cohen_kappa_quadratic' in figures ? 'cohen_kappa_quadratic' : 'cohen_kappa';

const sideOfZero = (interval: Interval | null | undefined) =>
  interval ? Number(interval[0] > 0) - Number(interval[1] < 0) : 0;

/** Why the figures cannot be relied on yet, if they cannot. */
export function tooFewLabels({ n, confusion }: Agreement): string | undefined {
  if (n < ENOUGH_LABELS) {
    return `Too few labels to tell: ${n} so far, and it takes at least ${ENOUGH_LABELS}.`;
  }
  const given = confusion?.matrix.filter((row) => row.some(Boolean)).length;
  return given === 1 ? 'Too few kinds of label to tell: every row has the same one.' : undefined;
}

/** What the intervals allow one to say, in sentences. */
export function findings(calibration: Calibration): string[] {
  if (tooFewLabels(calibration)) return [];
  const { figures, intervals } = calibration;
  const offset = sideOfZero(intervals.mean_offset);
  const length = sideOfZero(intervals.length_bias);
  const by = twoPlaces(Math.abs(figures.mean_offset ?? 0));
  return [
    sideOfZero(intervals[leadingKey(figures)]) > 0
      ? 'The judge agrees with the labels more than chance would.'
      : 'These labels do not show that the judge does better than chance.',
    offset && `It scores ${by} ${offset > 0 ? 'higher' : 'lower'} than they do, on average.`,
    length && `It favours longer responses ${length > 0 ? 'more' : 'less'} than they do.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** Such as `agreement 80% · kappa 0.71 · 40 labels`. */
export function agreementLine(agreement: Agreement): string {
  const { n, figures } = agreement;
  const key = leadingKey(figures);
  const kappa = `${key === 'cohen_kappa' ? '' : 'quadratic '}kappa ${twoPlaces(figures[key])}`;
  return [
    `agreement ${formatPercent(figures.accuracy)}`,
    ...(figures[key] == null ? [] : [kappa]),
    `${counted(n, 'label')}${tooFewLabels(agreement) ? ', too few to tell' : ''}`,
  ].join(' · ');
}

const CAUSES: Record<keyof LeftOut, string> = {
  examples: 'that the judge was given as examples',
  stale: 'stale, as the text has changed',
  off_scale: 'off the scale',
  unscored: 'with no verdict',
};

export function leftOutLine(leftOut: LeftOut): string {
  const causes = (Object.keys(CAUSES) as (keyof LeftOut)[]).filter((cause) => leftOut[cause] > 0);
  const parts = causes.map((cause) => `${formatCount(leftOut[cause])} ${CAUSES[cause]}`);
  return parts.length > 0 ? `Labels left out: ${parts.join('; ')}.` : '';
}

export function comparisonFigures({ own, other, difference, intervals }: Comparison) {
  return Object.entries(AGREEMENT)
    .filter(([key]) => difference[key] != null)
    .map(([key, [title, format]]) => {
      const change = key === 'mean_offset' ? format : signed(format);
      const sides = { own: format(own[key]), other: format(other[key]) };
      const interval = intervalText(intervals[key], change);
      return { key, title, ...sides, difference: change(difference[key]), interval };
    });
}

/** `side` is 1 where the own judge is shown to be better, -1 where worse, and otherwise 0. */
export function comparisonFinding({ n, own, intervals }: Comparison, other: string) {
  if (n === 0) return { side: 0, text: `No labelled text was also judged by ${other}.` };
  const shared = counted(n, 'shared label');
  if (n < ENOUGH_LABELS) return { side: 0, text: `Too few labels to tell them apart: ${shared}.` };
  const side = sideOfZero(intervals[leadingKey(own)]);
  const text = side
    ? `This judge agrees with people ${side > 0 ? 'more' : 'less'} than ${other}, on ${shared}.`
    : `No clear difference from ${other}, on ${shared}.`;
  return { side, text };
}
