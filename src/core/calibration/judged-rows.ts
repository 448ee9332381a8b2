// One pass over a metric's rows that keeps what calibration needs, and none of their text.
import { cellAt, cellText } from '../dataset/cells.js';
import { resolveInputs } from '../run/inputs.js';
import type { Outcome } from '../run/outcome.js';
import { isJudged, readsGenerated, type JudgeMetric, type Plan } from '../run/plan.js';
import type { PreparedRun } from '../run/prepare.js';
import { sourcesOf } from '../run/requests.js';
import type { Values } from '../scoring/types.js';
import type { Entry, StoredRun } from '../store/stored-run.js';
import { trainedTexts } from '../vertex/tuning/trained.js';
import { ExampleFinder } from './examples.js';
import { partsOf, textHasher, type JudgedText } from './judged-text.js';

/** One metric of one run, or of a run that is yet to start. */
export interface MetricRows {
  plan: Plan;
  metric: JudgeMetric;
  entries(): AsyncIterable<Entry[]>;
}

export interface JudgedRow extends JudgedText {
  /** Which of the candidates' runs it is in, and where. */
  run: number;
  position: number;
  /** In its dataset, from 1. */
  number: number;
  line: number;
  candidate?: string;
  /** Of the response, or of the baseline and the candidate, in characters. */
  lengths: number[];
  /** Without explanations. Absent until the run reaches the row. */
  outcome?: Outcome;
  /** The text of its cell in the column of labels. */
  cell?: string;
  /** The judge has been told its label, in the prompt or in tuning. */
  isExample?: boolean;
}

export interface ScanOptions {
  column?: string;
  otherColumns: string[];
  examples: string[];
}

/** What the judge is shown of a row; undefined when the row cannot supply it. */
export function judgedValues({ plan, metric }: MetricRows, entry: Entry): Values | undefined {
  const resolved = resolveInputs(metric.inputs, sourcesOf(plan, entry.row, entry.result ?? {}));
  return 'values' in resolved ? resolved.values : undefined;
}

export const outcomeOf = ({ plan, metric }: MetricRows, { result }: Entry): Outcome | undefined =>
  result?.outcomes[plan.metrics.indexOf(metric)];

function brief({ explanation, samples, ...outcome }: Outcome): Outcome {
  const verdicts = samples?.map(({ score, choice, swapped }) => ({ score, choice, swapped }));
  return { ...outcome, samples: verdicts };
}

export const rowId = (number: number, { key }: JudgedText): string =>
  [number, key.response, ...Object.values(key.inputs)].join();

/** The rows of every candidate. Where two gave the same text to a row, it is there once. */
export async function scanRows(runs: MetricRows[], options: ScanOptions): Promise<JudgedRow[]> {
  const rows = new Map<string, JudgedRow>();
  const examples = new ExampleFinder<JudgedRow>(runs[0]!.metric, options.examples);
  for (const [run, source] of runs.entries()) {
    const { plan, metric } = source;
    const trained = await trainedTexts(plan.dataset, metric.judge);
    const hash = textHasher(metric, [...options.otherColumns, ...trained.columns]);
    const { responses } = partsOf(metric);
    // A column's labels describe the dataset's own responses.
    const column = readsGenerated(metric) ? undefined : options.column;
    let position = -1;
    for await (const entries of source.entries()) {
      for (const entry of entries) {
        position++;
        const values = judgedValues(source, entry);
        if (!values) continue;
        const { cells, index, line } = entry.row;
        const text = hash(values, cells);
        const id = rowId(index + 1, text);
        if (rows.has(id)) continue;
        const outcome = outcomeOf(source, entry);
        const cell = column === undefined ? undefined : cellAt(cells, [column]);
        const row: JudgedRow = {
          ...text,
          ...{ run, position, number: index + 1, line, candidate: plan.candidate?.name },
          lengths: responses.map((name) => cellText(values[name]!).length),
          outcome: outcome && brief(outcome),
          cell: cell === undefined ? undefined : cellText(cell),
        };
        if (trained.find(row).length > 0) row.isExample = true;
        rows.set(id, row);
        examples.consider(row, values);
      }
    }
  }
  for (const row of examples.rows) row.isExample = true;
  return [...rows.values()];
}

/** A metric of a run that is yet to start. */
export const preparedRows = (prepared: PreparedRun, metric: JudgeMetric): MetricRows => ({
  plan: prepared.plans[0]!,
  metric,
  async *entries() {
    for await (const rows of prepared.rows()) yield rows.map((row) => ({ row }));
  },
});

/** The metric of that name in each stored run that has it. */
export const storedRows = (runs: StoredRun[], name: string): MetricRows[] =>
  runs.flatMap((run) => {
    const { plan } = run.manifest;
    const metric = plan.metrics.filter(isJudged).find((each) => each.name === name);
    return metric ? { plan, metric, entries: () => run.entries() } : [];
  });
