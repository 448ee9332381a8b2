// What the Calibrate tab asks for and is given. It is all plain JSON.
import type { Problem } from '../problem.js';
import type { RunSource } from '../results/types.js';
import type { Outcome } from '../run/outcome.js';
import type { Label } from '../stats/agreement.js';
import type { Calibration } from './calibrate.js';

/** One judge metric of the runs on view, and the column that the user chose for its labels. */
export interface Subject extends RunSource {
  metric: string;
  column?: string;
}

export interface Progress {
  labelled: number;
  total: number;
}

export interface CalibrationSummary {
  calibration: Calibration;
  progress: Progress;
  /** The column that labels are read from, and those that they could be read from. */
  column?: string;
  columns: string[];
  /** One of them has the name that is read when none is chosen. */
  hasDefaultColumn: boolean;
  /** The first few, and how many there are. */
  problems: Problem[];
  problemCount: number;
  /** The metric file has examples that the run did not. */
  hasNewExamples: boolean;
  /** Groups of runs that have a metric to compare with, newest first. */
  others: { group: string; title: string; startedAt: string; judge: string }[];
}

export interface CardText {
  title: string;
  text: string;
  /** More than the text's own, where that was cut short. */
  length: number;
}

/** One row, to label or to study. */
export interface Card {
  id: string;
  inputs: CardText[];
  /** The response, or the two of a pair, each with the label that prefers it. */
  responses: (CardText & { side?: Label })[];
  /** The label that it had before its text changed. */
  stale?: Label;
  /** Absent until the row has a label: any of this could give the verdict away. */
  revealed?: {
    label: Label;
    outcome?: Outcome;
    /** The side of a pair that the judge's reasoning calls A. */
    judgesA?: Label;
    number: number;
    position: number;
    candidate?: string;
    isExample?: boolean;
    /** The label is in the labels file, so it can be taken back. */
    isGiven: boolean;
  };
}

export interface Turn {
  /** Absent when every row has a label. */
  card?: Card;
  progress: Progress;
}

/** A cell of the confusion matrix. */
export interface Meeting {
  human: Label;
  judge: Label;
}
