// The results page's protocol, imported by both of its ends.
import type { Wait } from '../../src/core/models/types.js';
import type { Comparison } from '../../src/core/results/compare.js';
import type { MovedRows } from '../../src/core/results/moved-rows.js';
import type { Sides } from '../../src/core/results/paired-scores.js';
import type {
  Overview,
  RowDetail,
  RowFilter,
  RowPage,
  RowQuery,
  RunSource,
} from '../../src/core/results/types.js';
import type { RowRequest } from '../../src/core/run/requests.js';
import type { CalibrationHost } from '../calibration/messages.js';

export type TabName = 'rows' | 'compare' | 'calibrate' | 'setup';

export interface Shown {
  /** It is saved with the page, so that a reload can open the same runs. */
  source: RunSource;
  overview: Overview;
  /** The tab that a command asked for. It is given once. */
  tab?: TabName;
  /** This window started the run, so it can cancel it. */
  cancellable: boolean;
  wait?: Wait;
}

export interface ResultsHost extends CalibrationHost {
  shown(): Promise<Shown>;
  page(query: RowQuery, start: number, count: number): Promise<RowPage>;
  counts(): Promise<Record<RowFilter, number>>;
  detail(position: number): Promise<RowDetail>;
  requests(run: number, position: number): Promise<RowRequest[]>;
  compare(sides: Sides): Promise<Comparison>;
  movedRows(sides: Sides, metric: string, count: number): Promise<MovedRows>;
  openText(position: number, fieldId: string, label: string): Promise<void>;
  revealRow(position: number): Promise<void>;
  rerunRow(position: number): Promise<void>;
  openFile(path: string): Promise<void>;
  runAgain(): Promise<void>;
  cancel(): Promise<void>;
  compareWithAnother(): Promise<void>;
  exportRuns(): Promise<void>;
}

export interface ResultsPage {
  changed(): void;
}
