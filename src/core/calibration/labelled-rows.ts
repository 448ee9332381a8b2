// Gives each of a metric's rows its label: from the labels file, or else from a column.
import { cellText } from '../dataset/cells.js';
import { findColumn } from '../dataset/names.js';
import { lineRange, problemError, type Problem } from '../problem.js';
import type { Metric } from '../run/plan.js';
import type { Label } from '../stats/agreement.js';
import { readLabels, type LabelRecord } from '../store/labels.js';
import { didYouMean, likelyNames } from '../template/names.js';
import { examplesIn } from './examples.js';
import { scanRows, type JudgedRow, type MetricRows, type ScanOptions } from './judged-rows.js';
import { inputColumns, TextIndex } from './judged-text.js';
import { allowedLabels, readLabel, type Scheme } from './label.js';

export interface LabelledRow {
  row: JudgedRow;
  label?: Label;
  /** The newest line of the labels file about this text. */
  record?: LabelRecord;
  /** A label that the row was given before its text changed. */
  stale?: LabelRecord;
  /** What the row has in place of a label that is on the scale. */
  offScale?: string;
}

export interface LabelledRows {
  rows: LabelledRow[];
  /** The column that labels were read from. */
  column?: string;
  problems: Problem[];
}

export interface LabelOptions {
  /** The dataset's columns, and the one that the user chose for labels. */
  columns: string[];
  column?: string;
  /** Examples beyond those that the metric had in the run. */
  examples?: string[];
  /** Lets a caller reuse a scan while only the labels change. */
  scan?: (options: ScanOptions) => Promise<JudgedRow[]>;
}

export const vertexColumn = ({ name, kind }: Pick<Metric, 'name' | 'kind'>): string =>
  `${name}/${kind === 'pairwise' ? 'human_pairwise_choice' : 'human_rating'}`;

export function requireColumn(name: string, columns: string[], file: string): string {
  const column = findColumn(name, columns);
  if (column !== undefined) return column;
  const advice = didYouMean(likelyNames(name, columns)[0]) || ` It has ${columns.join(', ')}.`;
  throw problemError('no-label-column', `The dataset has no column "${name}".${advice}`, { file });
}

export function offScaleProblem(
  scheme: Scheme,
  what: string,
  text: string,
  { number, line }: Pick<JudgedRow, 'number' | 'line'>,
  file: string,
): Problem {
  const shown = JSON.stringify(text.slice(0, 40));
  const message = `Row ${number} is left out: its ${what} ${shown} is not ${allowedLabels(scheme)}.`;
  return { code: 'off-scale-label', severity: 'warning', message, file, range: lineRange(line) };
}

/** A label that fits no text now goes to the row with its inputs, or else to its row number. */
function markStale(rows: LabelledRow[], orphans: LabelRecord[]): void {
  if (orphans.length === 0) return;
  const idsOf = (candidate: string | undefined, number: number, inputs: object) => {
    const hashes = Object.values(inputs).join();
    const ids = [[number, hashes], ...(hashes ? [[hashes]] : []), [number]];
    return ids.map((id) => JSON.stringify([candidate, ...id]));
  };
  const homes = new Map<string, LabelledRow>();
  for (const each of rows.toReversed()) {
    const { candidate, number, key } = each.row;
    for (const id of idsOf(candidate, number, key.inputs)) homes.set(id, each);
  }
  for (const record of orphans) {
    const id = idsOf(record.candidate, record.row, record.key.inputs).find((it) => homes.has(it));
    const home = homes.get(id as string);
    if (home && home.label === undefined) home.stale = record.label === null ? undefined : record;
  }
}

/** Every row that the metric can judge, labelled or not. The runs are those of one group. */
export async function labelledRows(
  runs: MetricRows[],
  options: LabelOptions,
): Promise<LabelledRows> {
  const { plan, metric } = runs[0]!;
  const { columns, scan = (wanted) => scanRows(runs, wanted) } = options;
  const column =
    options.column === undefined
      ? findColumn(vertexColumn(metric), columns)
      : requireColumn(options.column, columns, plan.dataset);
  const labels = await readLabels(plan.dataset);
  const records = labels.records.filter((record) => record.metric === metric.name);
  const index = new TextIndex<number>();
  records.forEach(({ key }, age) => index.add(key, age));
  const read = new Set(inputColumns(metric));
  const recorded = new Set(records.flatMap(({ key }) => Object.keys(key.inputs)));
  const judged = await scan({
    column,
    otherColumns: [...recorded].filter((name) => !read.has(name)).sort(),
    examples: [...new Set([...examplesIn(metric.source ?? ''), ...(options.examples ?? [])])],
  });

  const problems = [...labels.problems];
  if (column !== undefined && read.has(column)) {
    const message = `${metric.name} shows the judge "${column}", the labels it is measured against.`;
    problems.push({ code: 'shows-label', severity: 'warning', message, file: metric.file });
  }
  const used = new Set<number>();
  const rows = judged.map((row): LabelledRow => {
    const ages = records.length > 0 ? index.find(row) : [];
    for (const age of ages) used.add(age);
    const record = records[Math.max(-1, ...ages)];
    const text = record?.label == null ? row.cell : cellText(record.label);
    const label = text === undefined ? null : readLabel(metric, text);
    if (label !== undefined) return { row, record, label: label ?? undefined };
    problems.push(offScaleProblem(metric, `${metric.name} label`, text!, row, plan.dataset));
    return { row, record, offScale: text };
  });
  markStale(
    rows,
    records.filter((_, age) => !used.has(age)),
  );
  return { rows, column, problems };
}
