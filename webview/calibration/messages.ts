// The Calibrate tab's part of the results page's protocol. `metric` names a judge metric.
import type { Comparison } from '../../src/core/calibration/compare.js';
import type { CalibrationSummary, Card, Meeting, Turn } from '../../src/core/calibration/types.js';
import type { Label } from '../../src/core/stats/agreement.js';

export interface CalibrationHost {
  /** The inline scores are hidden meanwhile. */
  setLabelling(is: boolean): void;
  calibration(metric: string): Promise<CalibrationSummary>;
  chooseLabelColumn(metric: string, column: string | null): Promise<void>;
  calibrationRows(
    metric: string,
    cell: Meeting | null,
    count: number,
  ): Promise<{ total: number; cards: Card[] }>;
  compareJudges(metric: string, group: string): Promise<Comparison>;
  labellingTurn(metric: string, id: string | null, next: boolean): Promise<Turn>;
  saveLabel(metric: string, id: string, label: Label | null): Promise<{ saved: Turn; next: Turn }>;
  addExample(metric: string, id: string): Promise<void>;
}

/** Where the user is within the tab. */
export interface CalibrationPlace {
  metric?: string;
  labelling?: boolean;
  /** The group of runs to compare with. */
  against?: string;
}
