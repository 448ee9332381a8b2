// What passes between `UserCode` and the process that runs the user's file.
import type { Generation, Outcome } from '../outcome.js';

/** The process's one argument, as JSON. */
export interface Launch {
  file: string;
  parentPid: number;
  /** Unless the file exports a `timeout`. */
  timeoutMs: number;
  concurrency: number;
}

/** Sent to the process in batches. */
export interface Call {
  id: number;
  wants: 'score' | 'response';
  /** The row's cells as JSON. */
  row: string;
}

export type Answer = { value: Outcome | Generation } | { error: string };

export type Report =
  | { type: 'loaded'; timeoutMs: number }
  | { type: 'not-loaded'; message: string; stack: string }
  /** Also sent empty on every tick, as a sign of life. */
  | { type: 'answers'; answers: [id: number, answer: Answer][] };

/** Time is counted in ticks, which stop while a process is busy, so no row pays for another's work. */
export const TICK_MS = 50;

export const tooSlow = (timeoutMs: number): string =>
  `No result within ${timeoutMs / 1000} s. To allow more, export \`timeout\`, in seconds.`;
