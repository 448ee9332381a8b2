// Shared with the extension host, so it imports nothing heavy.
import { existsSync } from 'node:fs';
import { fileKind } from '../core/files/kinds.js';
import type { Problem } from '../core/problem.js';
import { isStandard } from '../core/template/names.js';

/** What the user said about one file. */
export interface Answers {
  /** For a dataset, or a candidate that lists none. */
  metrics?: string[];
  /** For a dataset: the column that stands for each input that it lacks. */
  columns?: [input: string, column: string][];
  /** For a dataset with no responses: the model that writes them. */
  model?: string;
}

const isMarkedIn = ({ file, range }: Problem, runFile: string) =>
  range !== undefined && file === runFile && fileKind(file) !== 'dataset';

/**
 * A misspelling in the file that is being run is mended there, where it has a quick fix. Any other
 * missing column is a fact about the dataset, which the user can be asked for.
 */
export const asksForColumn = (problem: Problem, runFile: string): boolean =>
  problem.code === 'no-responses' ||
  (problem.code === 'unknown-column' &&
    (!isMarkedIn(problem, runFile) || isStandard(problem.subject ?? '')));

/** The answer goes where the error is marked, so that the mark goes and the command can run it too. */
export const mapsInFile = (problem: Problem, runFile: string): boolean =>
  isMarkedIn(problem, runFile) && existsSync(runFile);
