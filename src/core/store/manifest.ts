import type { RowSelection } from '../dataset/types.js';
import type { EvaluationRequest } from '../files/request.js';
import type { Usage } from '../models/types.js';
import type { Problem } from '../problem.js';
import type { Plan } from '../run/plan.js';
import type { MetricSummary } from '../stats/types.js';

/** `interrupted` is a run whose process died; `failed`, one that a set-up problem stopped. */
export type RunStatus = 'running' | 'done' | 'cancelled' | 'failed' | 'interrupted';

/** What produced a run and how it went. Its rows and results are in logs beside it. */
export interface RunManifest {
  id: string;
  name?: string;
  /** Shared by the candidates that were run together. */
  group: string;
  startedAt: string;
  endedAt?: string;
  status: RunStatus;
  /** The process that writes it, by which a crash is told from a run in progress. */
  pid: number;
  problems?: Problem[];
  plan: Plan;
  /** What was asked for beyond the file, so that running again asks the same. */
  request?: EvaluationRequest;
  /** The managed service gave its scores. */
  scoredOnVertex?: boolean;
  /** The content hash of the rows: the dataset's fingerprint, and the name of their snapshot. */
  fingerprint: string;
  columns: string[];
  selection?: RowSelection;
  rowCount: number;
  finishedRows: number;
  gitCommit?: string;
  summaries: MetricSummary[];
  usage: Usage;
  /** Over the candidate's responses. */
  generation?: { responses: number; meanLatencyMs: number; meanOutputTokens: number | null };
}

/** Over runs that are shown as one. */
export function rowsFinished(runs: RunManifest[]): { finished: number; total: number } {
  return {
    finished: runs.reduce((sum, run) => sum + run.finishedRows, 0),
    total: runs.reduce((sum, run) => sum + run.rowCount, 0),
  };
}
