// Which of two judges agrees better with people. Only labels that both were tested on count.
import { problemError } from '../problem.js';
import { isJudged, type JudgeMetric, type Plan } from '../run/plan.js';
import { agreement, agreementDifference, type LabelPair } from '../stats/agreement.js';
import type { Figures } from '../stats/bootstrap.js';
import type { Interval } from '../stats/intervals.js';
import { distinctLabels, observe } from './calibrate.js';
import { examplesIn } from './examples.js';
import { scanRows, type JudgedRow, type MetricRows } from './judged-rows.js';
import { inputColumns, TextIndex } from './judged-text.js';
import { allowedLabels } from './label.js';
import type { LabelledRow } from './labelled-rows.js';

export interface Comparison {
  n: number;
  own: Figures;
  other: Figures;
  /** Own less other, with intervals from resampling the rows in pairs. */
  difference: Figures;
  intervals: Record<string, Interval | null>;
}

export function comparePairs(own: LabelPair[], other: LabelPair[]): Comparison {
  const { figures: difference, intervals } = agreementDifference(other, own);
  const figures = { own: agreement(own).figures, other: agreement(other).figures };
  return { n: own.length, ...figures, difference, intervals };
}

/** The plan's metric of the same name, or else its only one with the same scale. */
export function counterpart(metric: JudgeMetric, plan: Plan): JudgeMetric | undefined {
  const alike = plan.metrics
    .filter(isJudged)
    .filter((other) => allowedLabels(other) === allowedLabels(metric));
  return alike.find(({ name }) => name === metric.name) ?? (alike[1] ? undefined : alike[0]);
}

export function requireCounterpart(metric: JudgeMetric, plan: Plan): JudgeMetric {
  const other = counterpart(metric, plan);
  if (other) return other;
  const wanted = `a judge metric whose verdict is ${allowedLabels(metric)}`;
  const message = `Nothing here compares with ${metric.name}: that takes ${wanted}.`;
  throw problemError('no-counterpart', message, { file: plan.file });
}

/** Rows are paired by their text. One that either side uses as an example is left out of both. */
export async function compareJudges(
  metric: JudgeMetric,
  rows: LabelledRow[],
  others: MetricRows[],
): Promise<Comparison> {
  const index = new TextIndex<LabelledRow>();
  for (const each of distinctLabels(rows)) index.add(each.row.key, each);
  const examples = examplesIn(others[0]!.metric.source ?? '');
  const partners = new Map<LabelledRow, JudgedRow>();
  for (const other of await scanRows(others, { otherColumns: inputColumns(metric), examples })) {
    const free = index.find(other).filter((each) => !partners.has(each));
    const own = free.find(({ row }) => row.number === other.number) ?? free[0];
    if (own) partners.set(own, other);
  }
  const pairs = [...partners].flatMap(([{ row, label }, other]) => {
    const [own, theirs] = [observe(row, label), observe(other, label)];
    return own && theirs && !row.isExample && !other.isExample ? { own, theirs } : [];
  });
  return comparePairs(
    pairs.map(({ own }) => own),
    pairs.map(({ theirs }) => theirs),
  );
}
