// Results as flat records: the dataset's columns, then what was generated, then the row columns.
import type { Cell, Cells } from '../dataset/types.js';
import { passes } from '../run/grading.js';
import { generatedCell } from '../run/inputs.js';
import type { Generation, Outcome } from '../run/outcome.js';
import { unscored } from '../run/outcome.js';
import { isJudged, type Metric, type Plan } from '../run/plan.js';
import type { Entry, StoredRun } from '../store/stored-run.js';

type Field<From> = [name: string, read: (from: From) => Cell | undefined];

const NOT_REACHED = unscored('The run stopped before this row.');

export const outcomeAt = ({ result }: Entry, metric: number): Outcome =>
  result?.outcomes[metric] ?? NOT_REACHED;

function metricFields(metric: Metric): Field<Outcome>[] {
  const fields: Field<Outcome>[] = [
    metric.kind === 'pairwise'
      ? ['pairwise_choice', (it) => (it.status === 'chosen' ? it.choice : undefined)]
      : ['score', (it) => (it.status === 'scored' ? it.score : undefined)],
  ];
  if (metric.kind !== 'computed') fields.push(['explanation', (it) => it.explanation]);
  fields.push(['error', (it) => (it.status === 'unscored' ? it.reason : undefined)]);
  if (metric.pass) fields.push(['pass', (it) => passes(metric, it)]);
  if (metric.kind === 'pointwise') {
    fields.push(['rating', (it) => (it.status === 'scored' ? it.rating : undefined)]);
  }
  if (isJudged(metric)) {
    fields.push(
      ['samples', (it) => it.samples?.map(({ score, choice }) => score ?? choice ?? null)],
      ['unreadable_reply', (it) => it.samples?.find(({ raw }) => raw !== undefined)?.raw],
    );
  }
  return fields;
}

function generationFields(column: string, read: (entry: Entry) => Generation | undefined) {
  const reply = (entry: Entry) => {
    const generation = read(entry);
    return generation && 'text' in generation ? generation : undefined;
  };
  return [
    [column, (entry) => generatedCell(read(entry))],
    [`${column}/latency_ms`, (entry) => reply(entry)?.latencyMs],
    [`${column}/input_tokens`, (entry) => reply(entry)?.tokens?.input],
    [`${column}/output_tokens`, (entry) => reply(entry)?.tokens?.output],
  ] satisfies Field<Entry>[];
}

function addedFields({ candidate, baseline, metrics }: Plan): Field<Entry>[] {
  const fields: Field<Entry>[] = [];
  if (candidate) {
    fields.push(['candidate', () => candidate.name]);
    fields.push(...generationFields('response', ({ result }) => result?.response));
  }
  if (baseline) {
    fields.push(...generationFields('baseline_model_response', ({ result }) => result?.baseline));
  }
  metrics.forEach((metric, i) => {
    for (const [name, read] of metricFields(metric)) {
      fields.push([`${metric.name}/${name}`, (entry) => read(outcomeAt(entry, i))]);
    }
  });
  return fields;
}

export function recordColumns(runs: StoredRun[]): string[] {
  const added = runs.flatMap(({ manifest }) => addedFields(manifest.plan).map(([name]) => name));
  return [...new Set([...runs.flatMap(({ manifest }) => manifest.columns), ...added])];
}

/** Each run in turn, in dataset order. An added column replaces the dataset's of the same name. */
export async function* records(runs: StoredRun[]): AsyncGenerator<Cells[]> {
  for (const run of runs) {
    const fields = addedFields(run.manifest.plan);
    for await (const entries of run.entries()) {
      yield entries.map((entry) => {
        for (const [name, read] of fields) entry.row.cells[name] = read(entry) ?? null;
        return entry.row.cells;
      });
    }
  }
}
