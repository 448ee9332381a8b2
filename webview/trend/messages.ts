// The protocol of the page that plots a metric across runs, imported by both of its ends.
import type { Trend } from '../../src/core/results/trend.js';

/** It is saved with the page, so that a reload can plot the same experiment. */
export interface Experiment {
  root: string;
  name: string;
}

export interface TrendHost {
  trends(): Promise<{ experiment: Experiment; trends: Trend[] }>;
  openRun(id: string): Promise<void>;
}

export interface TrendPage {
  changed(): void;
}
