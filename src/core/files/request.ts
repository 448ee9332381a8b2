/** What to evaluate: a file, and whatever a flag or a picker says beyond it. */
export interface EvaluationRequest {
  /** A dataset, or a metric, candidate or eval file. */
  file: string;
  dataset?: string;
  /** Predefined names, or absolute paths. */
  metrics?: string[];
  /** Placeholder or input to column. */
  mapping?: Record<string, string>;
  judge?: string;
  samplingCount?: number;
  concurrency?: number;
  qps?: number;
  /** Generates the responses. */
  model?: string;
  experiment?: string;
}

export const MAX_SAMPLING_COUNT = 32;
