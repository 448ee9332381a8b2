// The rows of a run as text, for reports that people read.
import { cellText } from '../dataset/cells.js';
import { goodness, passes } from '../run/grading.js';
import { generatedCell, resolveInputs } from '../run/inputs.js';
import { reasonFor, type Outcome } from '../run/outcome.js';
import type { Inputs, Metric, Plan } from '../run/plan.js';
import { sourcesOf } from '../run/requests.js';
import type { Entry, StoredRun } from '../store/stored-run.js';
import { formatCount, outcomeLabel } from './format.js';
import { outcomeAt } from './records.js';

export interface ReportRow {
  number: number;
  /** Each input that a metric read, by name. */
  inputs: [name: string, text: string][];
  outcomes: { metric: Metric; outcome: Outcome; label: string; reasoning: string }[];
}

/** Unscored rows first, then failed ones, then by score. */
function rank(plan: Plan, entry: Entry): number {
  const ranks = plan.metrics.map((metric, i) => {
    const outcome = outcomeAt(entry, i);
    if (outcome.status === 'unscored') return -2;
    return passes(metric, outcome) === false ? -1 : (goodness(metric, outcome) ?? 1);
  });
  return Math.min(...ranks);
}

function inputsOf(plan: Plan, { row, result }: Entry): ReportRow['inputs'] {
  const sources = sourcesOf(plan, row, result ?? {});
  const texts = new Map<string, string>();
  const inputs: Inputs[] = plan.metrics.map((metric) => metric.inputs);
  for (const [name, input] of inputs.flatMap((each) => Object.entries(each))) {
    const resolved = resolveInputs({ value: input }, sources);
    if ('values' in resolved) texts.set(name, cellText(resolved.values.value ?? ''));
  }
  const response = generatedCell(result?.response);
  if (response !== undefined) texts.set('response', cellText(response));
  const cells = Object.entries(row.cells);
  return texts.size > 0 ? [...texts] : cells.map(([name, cell]) => [name, cellText(cell)]);
}

function reportRow(plan: Plan, entry: Entry): ReportRow {
  const outcomes = plan.metrics.map((metric, i) => {
    const outcome = outcomeAt(entry, i);
    const label = outcomeLabel(metric, outcome) + (passes(metric, outcome) === false ? ' ✗' : '');
    const reasoning = reasonFor(outcome) ?? '';
    return { metric, outcome, label, reasoning };
  });
  return { number: entry.row.index + 1, inputs: inputsOf(plan, entry), outcomes };
}

/** All rows in dataset order or, past the limit, the worst of them with a note that says so. */
export async function reportRows(run: StoredRun, limit: number) {
  const { plan, rowCount } = run.manifest;
  let worst: { entry: Entry; rank: number }[] = [];
  for await (const entries of run.entries()) {
    worst.push(...entries.map((entry) => ({ entry, rank: rank(plan, entry) })));
    if (worst.length > limit) worst = worst.sort((a, b) => a.rank - b.rank).slice(0, limit);
  }
  const rows = worst.map(({ entry }) => reportRow(plan, entry)).sort((a, b) => a.number - b.number);
  const shown = `The worst ${formatCount(limit)} of ${formatCount(rowCount)} rows.`;
  return { rows, note: rowCount > limit ? `${shown} JSONL and CSV exports have them all.` : '' };
}
