// Calibration pays only for verdicts that have a label to meet.
import type { RowSelection } from '../dataset/types.js';
import { problemError, ProblemError, type Problem } from '../problem.js';
import { isJudged, type JudgeMetric, type Plan } from '../run/plan.js';
import type { PreparedRun } from '../run/prepare.js';
import { fileName } from '../short-text.js';
import { labelsPath, readLabels } from '../store/labels.js';
import { judgesGenerated } from './judged-rows.js';
import { labelledRows, vertexColumn } from './labelled-rows.js';

export interface LabelledWork {
  /** The names of the metrics that have labels. */
  metrics: string[];
  /** Undefined for every row. */
  rows?: RowSelection;
}

/** The lines of the rows with a label, usable or not; none where responses are yet to come. */
async function labelledLines(prepared: PreparedRun, metric: JudgeMetric, column?: string) {
  const plan = prepared.plans[0]!;
  if (judgesGenerated(metric)) {
    const { records } = await readLabels(plan.dataset);
    const hasLabels = records.some((record) => record.metric === metric.name);
    const cause = `${metric.name} judges generated responses, which no column describes.`;
    return { hasLabels, cause: `${cause} Label them in the editor.`, problems: [] };
  }
  async function* entries() {
    for await (const rows of prepared.rows()) yield rows.map((row) => ({ row }));
  }
  const { columns } = prepared;
  const found = await labelledRows([{ plan, metric, entries }], { columns, column });
  const { rows, problems } = found;
  const places = `"${found.column ?? vertexColumn(metric)}" or ${fileName(labelsPath(plan.dataset))}`;
  const stale = rows.some((each) => each.stale) ? ' Its labels are stale: the text changed.' : '';
  return {
    hasLabels: rows.some(({ label }) => label !== undefined),
    cause: `${metric.name} has no usable label in ${places}.${stale}`,
    lines: rows.flatMap((it) =>
      (it.label ?? it.stale ?? it.offScale) === undefined ? [] : it.row.line,
    ),
    problems,
  };
}

function rangesOf(lines: number[], all: number[]): [number, number][] {
  const wanted = new Set(lines);
  const ranges: [number, number][] = [];
  all.forEach((line, i) => {
    if (!wanted.has(line)) return;
    if (wanted.has(all[i - 1]!)) ranges.at(-1)![1] = line;
    else ranges.push([line, line]);
  });
  return ranges;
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
    found.push({ metric, ...(await labelledLines(prepared, metric, column)) });
  }
  const labelled = found.filter(({ hasLabels }) => hasLabels);
  if (labelled.length === 0) {
    const refusal = { code: 'no-labels', severity: 'error', file: dataset } as const;
    const message = found.map(({ cause }) => cause).join(' ');
    const warnings: Problem[] = found.flatMap(({ problems }) => problems.slice(0, 3));
    const suggestions = judges.every(judgesGenerated) ? undefined : prepared.columns;
    throw new ProblemError([...warnings, { ...refusal, message, suggestions }]);
  }

  const names = labelled.map(({ metric }) => metric.name);
  if (labelled.some(({ lines }) => !lines)) return { metrics: names };
  const all: number[] = [];
  for await (const rows of prepared.rows()) all.push(...rows.map(({ line }) => line));
  const lines = labelled.flatMap((each) => each.lines!);
  const isAll = new Set(lines).size === new Set(all).size;
  return {
    metrics: names,
    rows: isAll ? undefined : { kind: 'lines', ranges: rangesOf(lines, all) },
  };
}

/** The plan with only some of its metrics. Its thresholds are about whole runs, so they go. */
export const withMetrics = (plan: Plan, names: string[]): Plan => ({
  ...plan,
  metrics: plan.metrics.filter(({ name }) => names.includes(name)),
  thresholds: [],
});
