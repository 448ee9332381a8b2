// Shared with the extension host, so it imports nothing heavy.
import { fileKind } from '../core/files/kinds.js';
import type { Problem } from '../core/problem.js';

/** What the user said about one file. */
export interface Answers {
  /** For a dataset, or a candidate that lists none. */
  metrics?: string[];
  /** For a dataset: the column that stands for each input that it lacks. */
  columns?: [input: string, column: string][];
  /** For a dataset with no responses: the model that writes them. */
  model?: string;
}

/**
 * A misspelling in the file that is being run is mended there, where it has a quick fix. Any other
 * missing column is a fact about the dataset, which the user can be asked for.
 */
export const asksForColumn = ({ code, file, range }: Problem, runFile: string): boolean =>
  code === 'no-responses' ||
  (code === 'unknown-column' && !(range && file === runFile && fileKind(file) !== 'dataset'));
