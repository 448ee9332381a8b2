import { findColumn } from '../dataset/names.js';
import { goodness } from '../run/grading.js';
import { reasonFor, type Outcome } from '../run/outcome.js';
import type { Input, Metric } from '../run/plan.js';
import { oneLine } from '../short-text.js';
import type { Entry } from '../store/stored-run.js';
import { columnInput, holdsCalls, readField } from './fields.js';
import type { OpenRun } from './open-run.js';
import { columnOf, type Roles } from './roles.js';
import type { RunSet } from './run-set.js';
import type { Lane, RowQuery, TableRow } from './types.js';

const EXCERPT_LENGTH = 320;
/** What is kept before a search hit, so that the hit shows in a narrow cell. */
const LEAD_IN = 16;
const MOST_COLUMNS = 4;

const hitIn = (text: string, search = '') =>
  search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;

function excerpt(text: string, search?: string): string {
  const hit = hitIn(text, search);
  const start = hit > 2 * LEAD_IN ? hit - LEAD_IN : 0;
  const shown = oneLine(text.slice(start, start + EXCERPT_LENGTH));
  return `${start > 0 ? '…' : ''}${shown}${start + EXCERPT_LENGTH < text.length ? '…' : ''}`;
}

/** The texts that stand beside the responses: one that says what the row is about, then the rest. */
export function tableColumns({ runs }: RunSet) {
  const [{ roles, manifest }] = runs;
  const taken = runs.flatMap(({ roles }) => [roles.response, roles.baseline, roles.reference]);
  const free = manifest.columns.filter((name) => !taken.map(columnOf).includes(name));
  const [about = free.find((name) => !findColumn('id', [name])) ?? free[0], ...rest] = roles.inputs;
  const { candidate, metrics } = manifest.plan;
  const read = [candidate, ...metrics].flatMap((reader) => Object.values(reader?.inputs ?? {}));
  const leading = about === undefined ? [] : [columnInput(about)];
  const inputs = [...leading, roles.baseline, roles.reference, ...rest.map(columnInput)];
  return {
    inputs: inputs.filter((input) => input !== undefined).slice(0, MOST_COLUMNS),
    leadingColumns: leading.length,
    leadingUnread: leading.length > 0 && !read.map(columnOf).includes(about),
  };
}

/** A search hit first, then the metric in focus, then an error, then the worst score. */
function noteOf(metrics: Metric[], outcomes: Outcome[], query: RowQuery): Lane['note'] {
  const focus = (query.slice ?? query.sort)?.metric;
  const notes = outcomes.flatMap((outcome, i) => {
    const metric = metrics[i] as Metric;
    const error = outcome.status === 'unscored';
    const text = reasonFor(outcome);
    if (!text) return [];
    const reasons = [
      hitIn(text, query.search) >= 0,
      metric.name === focus,
      query.filter === 'unsure' && !error && outcome.unsure,
      error,
    ];
    const rank = reasons.reduce((sum, holds) => 2 * sum + (holds ? 2 : 0), 0);
    return { metric: metric.name, text, error, rank: rank - (goodness(metric, outcome) ?? 1) };
  });
  const [first] = notes.sort((a, b) => b.rank - a.rank);
  return first && { ...first, text: excerpt(first.text, query.search) };
}

function textOf(input: Input | undefined, entry: Entry, roles: Roles, search?: string): string {
  const field = input && readField(input, entry, 0, holdsCalls(roles, input));
  return field && !field.missing ? excerpt(field.text, search) : '';
}

function laneOf({ roles, manifest }: OpenRun, entry: Entry, query: RowQuery): Lane {
  const outcomes = entry.result?.outcomes;
  return {
    response: textOf(roles.response, entry, roles, query.search),
    outcomes: outcomes?.map(({ samples, explanation, ...brief }) => ({
      ...brief,
      ...(brief.status === 'unscored' && { reason: excerpt(brief.reason) }),
      explanation: explanation && excerpt(explanation),
    })),
    note: outcomes && noteOf(manifest.plan.metrics, outcomes, query),
  };
}

/** Rows with every text cut to what a table cell can show. */
export async function tableRows(
  set: RunSet,
  positions: number[],
  query: RowQuery,
): Promise<TableRow[]> {
  const { inputs } = tableColumns(set);
  return (await set.entries(positions)).map((entries, i) => ({
    position: positions[i] as number,
    number: entries[0].row.index + 1,
    texts: inputs.map((input) => textOf(input, entries[0], set.runs[0].roles, query.search)),
    lanes: set.runs.map((run, lane) => (entries[lane] ? laneOf(run, entries[lane], query) : null)),
  }));
}
