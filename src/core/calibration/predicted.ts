// Agreement of verdicts that a dataset already holds. No metric file and no model is needed.
import { cellAt, cellText } from '../dataset/cells.js';
import { findColumn, foldName } from '../dataset/names.js';
import { readRows } from '../dataset/read.js';
import type { DatasetSource } from '../dataset/types.js';
import { problemError, type Problem } from '../problem.js';
import { boundsOf, gradesOf } from '../run/grading.js';
import type { JudgeMetric } from '../run/plan.js';
import { agreement, agreementIntervals, type LabelPair } from '../stats/agreement.js';
import { comparePairs } from './compare.js';
import { readLabel, type Scheme } from './label.js';
import { offScaleProblem, requireColumn, vertexColumn } from './labelled-rows.js';

export interface PredictedColumns {
  predicted: string;
  human?: string;
  /** A second column of verdicts to compare with. */
  against?: string;
}

const METRIC_COLUMN = /^(.+)\/(score|pairwise_choice|human_rating|human_pairwise_choice)$/;

export const metricNamed = (column = ''): string | undefined => METRIC_COLUMN.exec(column)?.[1];

/** What most of the cells are: choices, numbers, or else plain classes. */
function inferScheme(texts: string[]): Scheme {
  const fits = (scheme: Scheme) => {
    const labels = texts.map((text) => readLabel(scheme, text)).filter((it) => it !== null);
    return labels.filter((label) => label !== undefined).length * 2 > labels.length;
  };
  const schemes: Scheme[] = [{ kind: 'pairwise' }, { kind: 'pointwise' }];
  return schemes.find(fits) ?? { kind: 'classes' };
}

/** A verdict may be a mean of samples, such as 3.75; its rating is then the nearest grade. */
function readVerdict(scheme: Scheme, text: string): Omit<LabelPair, 'human'> | null | undefined {
  const label = readLabel(scheme, text);
  if (label !== undefined) return label === null ? null : { judge: label };
  const grades = gradesOf(scheme.scale);
  if (!grades) return undefined;
  const [min, max] = boundsOf(scheme.scale!);
  const score = readLabel({ ...scheme, scale: { kind: 'range', min, max } }, text);
  if (typeof score !== 'number') return undefined;
  const nearer = (a: number, b: number) => (Math.abs(b - score) <= Math.abs(a - score) ? b : a);
  return { judge: grades.reduce(nearer), score };
}

function humanColumn(name: string, columns: string[], file: string): string {
  const named = (['pointwise', 'pairwise'] as const).map((kind) => vertexColumn({ name, kind }));
  const column = named.map((each) => findColumn(each, columns)).find(Boolean);
  if (column) return column;
  const message = `No column of labels is chosen, and there is no "${named.join('" or "')}".`;
  throw problemError('no-labels', message, { file, suggestions: columns });
}

/** Keeps only the cells that may be labels or verdicts, so that a big dataset is not held. */
async function readCells(source: DatasetSource, wanted: PredictedColumns) {
  const names = [wanted.predicted, wanted.human, wanted.against].map((it) => foldName(it ?? ''));
  const isKept = new Map<string, boolean>();
  const rows: { number: number; line: number; cells: Map<string, string> }[] = [];
  for await (const batch of readRows(source)) {
    for (const { index, line, cells } of batch) {
      const kept = new Map<string, string>();
      for (const name of Object.keys(cells)) {
        if (!isKept.has(name))
          isKept.set(name, names.includes(foldName(name)) || /human/i.test(name));
        if (isKept.get(name)) kept.set(name, cellText(cellAt(cells, [name]) ?? ''));
      }
      rows.push({ number: index + 1, line, cells: kept });
    }
  }
  return { rows, columns: [...isKept.keys()] };
}

export async function calibratePredicted(
  source: DatasetSource,
  wanted: PredictedColumns,
  metric?: JudgeMetric,
) {
  const file = source.path;
  const { rows, columns } = await readCells(source, wanted);
  if (rows.length === 0) throw problemError('no-rows', 'The dataset has no rows.', { file });
  const [predicted, against, chosen] = [wanted.predicted, wanted.against, wanted.human].map(
    (name) => name && requireColumn(name, columns, file),
  ) as [string, string?, string?];
  const name = metric?.name ?? metricNamed(predicted) ?? metricNamed(chosen) ?? predicted;
  const column = chosen ?? humanColumn(name, columns, file);
  if (column === predicted) {
    throw problemError('same-column', `"${column}" cannot be both the labels and the verdicts.`, {
      file,
    });
  }
  const scheme = metric ?? inferScheme(rows.map(({ cells }) => cells.get(column) ?? ''));

  const problems: Problem[] = [];
  const leftOut = { examples: 0, stale: 0, off_scale: 0, unscored: 0 };
  const observed = rows.flatMap((row) => {
    const read = <Value>(from: string, reader: (scheme: Scheme, text: string) => Value) => {
      const text = row.cells.get(from) ?? '';
      const value = reader(scheme, text);
      if (value === undefined) problems.push(offScaleProblem(scheme, from, text, row, file));
      return value;
    };
    const human = read(column, readLabel);
    if (human === undefined) leftOut.off_scale++;
    if (human == null) return [];
    const own = read(predicted, readVerdict);
    if (!own) leftOut.unscored++;
    const other = against && read(against, readVerdict);
    return own ? { own: { human, ...own }, other: other && { human, ...other } } : [];
  });

  const pairs = observed.map(({ own }) => own);
  const classes = new Set(pairs.map(({ human }) => human));
  if (scheme.kind === 'classes' && pairs[0] && !pairs.some(({ judge }) => classes.has(judge))) {
    const example = `such as "${pairs[0].judge}" and "${pairs[0].human}"`;
    const message = `"${predicted}" and "${column}" have no value in common, ${example}. Spell them alike, or pass a metric whose scale gives each word its number.`;
    problems.push({ code: 'no-shared-label', severity: 'warning', message, file });
  }
  const both = observed.filter(({ other }) => other);
  const side = (key: 'own' | 'other') => both.map((each) => each[key] as LabelPair);
  return {
    ...{ name, scheme, column, problems },
    calibration: { ...agreement(pairs), intervals: agreementIntervals(pairs), leftOut },
    comparison: against ? comparePairs(side('own'), side('other')) : undefined,
  };
}
