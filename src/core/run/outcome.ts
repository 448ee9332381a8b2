import type { Tokens, ToolCall } from '../models/types.js';

export const CHOICES = ['BASELINE', 'CANDIDATE', 'TIE'] as const;
export type Choice = (typeof CHOICES)[number];

/** One call to the judge. It has a verdict (a score or a choice) or an error. */
export interface Sample {
  score?: number;
  /** Names the response, not its position. */
  choice?: Choice;
  /** The two responses changed places in this sample. */
  swapped?: boolean;
  explanation?: string;
  error?: string;
  /** The reply as it came, when no verdict could be read from it. */
  raw?: string;
}

/** The bulky part of an outcome, which lists and summaries do without. */
export interface Reasoning {
  explanation?: string;
  samples?: Sample[];
}

interface Confidence {
  /** The samples, or the two orders, disagree. */
  unsure?: boolean;
  /** Fewer verdicts than samples; the next run completes the row. */
  incomplete?: boolean;
}

export interface Scored extends Reasoning, Confidence {
  status: 'scored';
  score: number;
  /** A judge's most frequent sample. */
  rating?: number;
  /** Where the best score is a value: the samples' mean distance from it. */
  distance?: number;
  /** The row's share of corpus figures: n-gram counts, or its two class labels. */
  tally?: number[] | string[];
}

export interface Chosen extends Reasoning, Confidence {
  status: 'chosen';
  choice: Choice;
  /** What each order alone would give. Present when the pair was flipped. */
  orders?: { original: Choice; swapped: Choice };
}

export interface Unscored extends Reasoning {
  status: 'unscored';
  reason: string;
}

/** A failure is never a 0 or a NaN. */
export type Outcome = Scored | Chosen | Unscored;

export const unscored = (reason: string): Unscored => ({ status: 'unscored', reason });

export type Generation =
  { text: string; toolCalls?: ToolCall[]; latencyMs: number; tokens?: Tokens } | { error: string };

export interface RowResult {
  /** Among the run's rows, from 0. It differs from the row's index when rows were selected. */
  position: number;
  /** In the order of the plan's metrics. */
  outcomes: Outcome[];
  response?: Generation;
  baseline?: Generation;
}

/** Why it has its score, or why it has none. */
export const reasonFor = (outcome: Outcome): string | undefined =>
  outcome.status === 'unscored' ? outcome.reason : outcome.explanation;

export function sampleOutcome({ score, choice, error = '' }: Sample): Outcome {
  if (choice) return { status: 'chosen', choice };
  return score === undefined ? unscored(error) : { status: 'scored', score };
}
