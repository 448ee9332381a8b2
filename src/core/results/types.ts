// What the results page asks for and is given. It is all plain JSON.
import type { Tokens } from '../models/types.js';
import type { Slice } from '../report/charts/slice.js';
import type { Outcome } from '../run/outcome.js';
import type { RunManifest } from '../store/manifest.js';
import type { Conclusion } from './conclusion.js';

/** Runs of one store that are viewed together. */
export interface RunSource {
  root: string;
  runIds: string[];
}

/** One metric of one of the runs on view. */
export interface Series {
  run: number;
  metric: string;
}

export type RowFilter = 'failed' | 'unscored' | 'unsure';

export interface RowQuery {
  search?: string;
  /** Keeps the rows of which this holds for any metric of any run. */
  filter?: RowFilter;
  slice?: Series & { slice: Slice };
  /** Rows without a score come last either way. */
  sort?: Series & { descending: boolean };
}

export interface RunOverview {
  manifest: RunManifest;
  /** Tells it from the other runs on view. */
  label: string;
  /** Absent when no metric reads a response by one of its usual names. */
  responseLabel?: string;
  /** Latency, calls and tokens, in words. */
  costs: string[];
  /** For each pairwise metric of a run that has stopped. */
  againstBaseline: { metric: string; conclusion: Conclusion; pValue: number }[];
}

export interface Overview {
  runs: RunOverview[];
  /** The headings of `TableRow.texts`, the most telling first. */
  columns: string[];
  /** How many of them come before the response. */
  leadingColumns: number;
  /** Nothing read the leading column, so it is the first to go when there is little room. */
  leadingUnread: boolean;
  /** Changes whenever rows that were served may have. */
  version: string;
}

/** One run's part of a row. */
export interface Lane {
  response: string;
  /** In the order of the run's metrics, without samples. Absent until the run reaches the row. */
  outcomes?: Outcome[];
  /** The explanation or error that says most about the row. */
  note?: { metric: string; text: string; error: boolean };
}

export interface TableRow {
  position: number;
  /** In its dataset, from 1. */
  number: number;
  texts: string[];
  /** Null where a run has no row that matches this one. */
  lanes: (Lane | null)[];
}

export interface RowPage {
  /** Rows that meet the query. */
  total: number;
  rows: TableRow[];
}

/** A text of one row, cut short where `length` is more than it holds. */
export interface Field {
  /** Names it when the whole text is asked for. */
  id: string;
  label: string;
  text: string;
  length: number;
  /** The text says why there is no value. */
  missing?: boolean;
  json?: boolean;
  latencyMs?: number;
  tokens?: Tokens;
}

export interface LaneDetail {
  response?: Field;
  baseline?: Field;
  outcomes?: Outcome[];
}

export interface RowDetail {
  position: number;
  number: number;
  inputs: Field[];
  reference?: Field;
  /** The columns that nothing read. */
  others: Field[];
  lanes: (LaneDetail | null)[];
}
