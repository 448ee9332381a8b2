// Calibration pays only for verdicts that have a label to meet.
import type { RowSelection } from '../dataset/types.js';
import { problemError, ProblemError, type Problem } from '../problem.js';
import { isJudged, readsGenerated, type JudgeMetric, type Plan } from '../run/plan.js';
import type { PreparedRun } from '../run/prepare.js';
import { fileName } from '../short-text.js';
import { labelsPath, readLabels } from '../store/labels.js';
import { examplesIn } from './examples.js';
import { preparedRows, rowId, scanRows, type MetricRows } from './judged-rows.js';
import { labelledRows, vertexColumn, type LabelledRows } from './labelled-rows.js';

export interface LabelledWork {
  /** The metrics that have labels, each with the whole dataset's unless responses are yet to come. */
  metrics: Map<string, LabelledRows | undefined>;
  /** Undefined for every row. */
  rows?: RowSelection;
}

const countedIndexes = ({ rows }: LabelledRows): number[] =>
  rows.flatMap(({ row, label }) => (label === undefined || row.isExample ? [] : row.number - 1));

async function labelsOf(prepared: PreparedRun, metric: JudgeMetric, column?: string) {
  const { dataset } = prepared.plans[0]!;
  if (readsGenerated(metric)) {
    const { records } = await readLabels(dataset);
    const hasLabels = records.some((record) => record.metric === metric.name);
    const cause = `${metric.name} judges generated responses, which no column describes.`;
    return { hasLabels, cause: `${cause} Label them in the editor.` };
  }
  const { columns } = prepared;
  const labels = await labelledRows([preparedRows(prepared, metric)], { columns, column });
  const places = `"${labels.column ?? vertexColumn(metric)}" or ${fileName(labelsPath(dataset))}`;
  const why = labels.rows.some(({ label }) => label !== undefined)
    ? ' The judge was given every labelled row as an example.'
    : labels.rows.some(({ stale }) => stale)
      ? ' Its labels are stale: the text changed.'
      : '';
  const cause = `${metric.name} has no usable label in ${places}.${why}`;
  return { hasLabels: countedIndexes(labels).length > 0, cause, labels };
}

/** Refuses, before any call is made, an evaluation that has nothing to calibrate. */
export async function labelledWork(prepared: PreparedRun, column?: string): Promise<LabelledWork> {
  const { file, dataset, metrics } = prepared.plans[0]!;
  const judges = metrics.filter(isJudged);
  if (judges.length === 0) {
    throw problemError('no-judge-metric', 'There is no judge metric to calibrate.', { file });
  }
  const found = [];
  for (const metric of judges) {
    found.push({ metric, ...(await labelsOf(prepared, metric, column)) });
  }
  const labelled = found.filter(({ hasLabels }) => hasLabels);
  if (labelled.length === 0) {
    const refusal = { code: 'no-labels', severity: 'error', file: dataset } as const;
    const message = found.map(({ cause }) => cause).join(' ');
    const warnings: Problem[] = found.flatMap(({ labels }) => labels?.problems.slice(0, 3) ?? []);
    const suggestions = judges.every(readsGenerated) ? undefined : prepared.columns;
    throw new ProblemError([...warnings, { ...refusal, message, suggestions }]);
  }

  const work = { metrics: new Map(labelled.map(({ metric, labels }) => [metric.name, labels])) };
  if (labelled.some(({ labels }) => !labels)) return work;
  const indexes = [...new Set(labelled.flatMap(({ labels }) => countedIndexes(labels!)))];
  if (indexes.length === prepared.rowCount) return work;
  return { ...work, rows: { kind: 'indexes', indexes } };
}

/** The rows on which another judge can be compared: those whose labels it has not been told. */
export async function untaughtRows(other: PreparedRun): Promise<RowSelection | undefined> {
  const judges = other.plans[0]!.metrics.filter(isJudged);
  if (judges.some(readsGenerated)) return other.request.rows;
  const untaught = new Set<number>();
  for (const metric of judges) {
    const options = { otherColumns: [], examples: examplesIn(metric.source ?? '') };
    for (const { number, isExample } of await scanRows([preparedRows(other, metric)], options)) {
      if (!isExample) untaught.add(number - 1);
    }
  }
  if (untaught.size === other.rowCount) return other.request.rows;
  if (untaught.size > 0) return { kind: 'indexes', indexes: [...untaught] };
  const message = 'The other judge has no labelled row to judge that was not among its examples.';
  throw problemError('no-counterpart', message);
}

/** The whole dataset's labels, with the verdicts of runs on a part of it. */
export async function withVerdicts(
  labels: LabelledRows,
  runs: MetricRows[],
): Promise<LabelledRows> {
  const judged = await scanRows(runs, { otherColumns: [], examples: [] });
  const outcomes = new Map(judged.map((row) => [rowId(row.number, row), row.outcome]));
  const rows = labels.rows.map(({ row, ...label }) => ({
    ...label,
    row: { ...row, outcome: outcomes.get(rowId(row.number, row)) },
  }));
  return { ...labels, rows };
}

/** The plan with only some of its metrics. Its thresholds are about whole runs, so they go. */
export const withMetrics = (plan: Plan, names: string[]): Plan => ({
  ...plan,
  metrics: plan.metrics.filter(({ name }) => names.includes(name)),
  thresholds: [],
});
