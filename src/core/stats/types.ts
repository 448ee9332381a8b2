import type { Confusion } from '../scoring/types.js';

/** Scores from `from` up to `to`. One grade of a listed scale has `from === to`, and counts ratings. */
export interface Bin {
  from: number;
  to: number;
  count: number;
}

export interface MetricSummary {
  name: string;
  /** By summary key without the metric's name: `mean`, `scored`, `tie_rate`… Null if none exists. */
  figures: Record<string, number | null>;
  /** Empty for a pairwise metric. */
  histogram: Bin[];
  confusion?: Confusion;
}
