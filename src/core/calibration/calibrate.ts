// From labelled rows to the figures that the command, the page and the lens show.
import type { JudgeMetric } from '../run/plan.js';
import { agreement, agreementIntervals, type Agreement, type Label } from '../stats/agreement.js';
import { bootstrap } from '../stats/bootstrap.js';
import type { Interval } from '../stats/intervals.js';
import type { LabelRecord } from '../store/labels.js';
import { biasMeasurer, type Observation } from './bias.js';
import type { JudgedRow } from './judged-rows.js';
import { verdictOf } from './label.js';
import type { LabelledRow } from './labelled-rows.js';

/** Rows that have a label and yet are not in the figures, by cause. */
export type LeftOut = Record<'examples' | 'stale' | 'off_scale' | 'unscored', number>;

export interface Calibration extends Agreement {
  intervals: Record<string, Interval | null>;
  leftOut: LeftOut;
}

export function observe({ outcome, lengths }: JudgedRow, human?: Label): Observation | undefined {
  const judge = verdictOf(outcome);
  if (human === undefined || judge === undefined) return undefined;
  const score = outcome?.status === 'scored' ? outcome.score : undefined;
  return { human, judge, score, outcome, lengths };
}

/** The rows with a label. One key press counts once, however many rows have the same text. */
export function distinctLabels(rows: LabelledRow[]): LabelledRow[] {
  const seen = new Set<LabelRecord>();
  return rows.filter(({ label, record }) => {
    if (label === undefined || record?.label == null) return label !== undefined;
    return !seen.has(record) && seen.add(record);
  });
}

export const observations = (rows: LabelledRow[]): Observation[] =>
  distinctLabels(rows).flatMap(({ row, label }) =>
    row.isExample ? [] : (observe(row, label) ?? []),
  );

export function calibrate(metric: JudgeMetric, rows: LabelledRow[]): Calibration {
  const pairs = observations(rows);
  const { n, figures, confusion } = agreement(pairs);
  const bias = biasMeasurer(pairs, metric.kind === 'pairwise', metric.best);
  const labelled = distinctLabels(rows);
  const examples = labelled.filter(({ row }) => row.isExample).length;
  return {
    n,
    confusion,
    figures: { ...figures, ...bias([...pairs.keys()]) },
    intervals: { ...agreementIntervals(pairs), ...bootstrap(n, bias) },
    leftOut: {
      examples,
      stale: rows.filter(({ stale }) => stale).length,
      off_scale: rows.filter(({ offScale }) => offScale !== undefined).length,
      unscored: labelled.length - examples - n,
    },
  };
}
