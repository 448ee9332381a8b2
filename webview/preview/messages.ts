import type { Location, Problem } from '../../src/core/problem.js';
import type { Generation, Outcome } from '../../src/core/run/outcome.js';
import type { Metric } from '../../src/core/run/plan.js';
import type { RowRequest } from '../../src/core/run/requests.js';

/** What one candidate or one metric does with the row. */
export interface Step {
  key: string;
  name: string;
  role: 'candidate' | 'baseline' | 'metric';
  /** The candidate that a metric scores, where there are several. */
  scores?: string;
  metric?: Metric;
  /** Two for a pair that is flipped; none for computed metrics and code. */
  requests: RowRequest[];
  /** A digest of all that decides the step's result. */
  basis: string;
  outcome?: Outcome;
  generation?: Generation;
  /** The result is from before an edit. */
  stale?: boolean;
}

export interface RowPreview {
  dataset?: string;
  /** From 0. */
  row: number;
  line?: number;
  /** So far, until `complete`. */
  rowCount: number;
  complete: boolean;
  problems: Problem[];
  steps: Step[];
  /** Some values are too long to follow each keystroke, and are shown in part. */
  shortened: boolean;
}

/** What a reload needs. */
export interface Place {
  file: string;
  row: number;
}

export interface PreviewState extends RowPreview, Place {
  judging: boolean;
}

export interface PreviewHost {
  refresh(): void;
  goTo(row: number): void;
  step(rows: number): void;
  showWhole(): void;
  judge(): void;
  cancel(): void;
  selectDataset(): void;
  reveal(location: Location): void;
}

export interface PreviewPage {
  show(state: PreviewState): void;
}
