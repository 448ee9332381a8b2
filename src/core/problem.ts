/** Both count from 1; columns are UTF-16 units, as in the editor. */
export interface Position {
  line: number;
  column: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location {
  /** An absolute path. */
  file: string;
  range?: Range;
}

export interface TextEdit {
  range: Range;
  text: string;
}

/** Edits to the file that the problem is in. */
export interface Fix {
  title: string;
  edits: TextEdit[];
}

export interface Problem extends Partial<Location> {
  /** Stable and in kebab case. Shells react to the code, never to the message. */
  code: string;
  severity: 'error' | 'warning' | 'hint';
  message: string;
  /** What the problem is about, for a shell that asks the user: an input, a provider or a path. */
  subject?: string;
  /** What could stand in for the subject, most likely first. */
  suggestions?: string[];
  fixes?: Fix[];
  related?: (Location & { message: string })[];
}

/** Bad input or set-up: something that the user can mend, as opposed to a fault in Evalpad. */
export class ProblemError extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map((problem) => formatProblem(problem)).join('\n'));
  }
}

export function errorProblem(code: string, message: string, more?: Partial<Problem>): Problem {
  return { code, severity: 'error', message, ...more };
}

export const problemError = (...problem: Parameters<typeof errorProblem>): ProblemError =>
  new ProblemError([errorProblem(...problem)]);

/** Whether what was thrown is first of all this problem. */
export const isCoded = (error: unknown, code: string): error is ProblemError =>
  error instanceof ProblemError && error.problems[0]?.code === code;

export function distinctProblems(problems: Problem[]): Problem[] {
  const keyOf = ({ code, severity, file, range, message }: Problem) =>
    JSON.stringify([code, severity, file, range, message]);
  return [...new Map(problems.map((problem) => [keyOf(problem), problem])).values()];
}

export const isError = (problem: Problem): boolean => problem.severity === 'error';

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export function lineRange(line: number): Range {
  const start = { line, column: 1 };
  return { start, end: start };
}

/** `file:line:column: message`, the form that terminals and CI logs turn into links. */
export function formatProblem(problem: Problem, showPath = (path: string) => path): string {
  const { file, range, severity, message } = problem;
  const position = range ? `:${range.start.line}:${range.start.column}` : '';
  const place = file ? `${showPath(file)}${position}: ` : '';
  return `${place}${severity === 'error' ? '' : `${severity}: `}${message}`;
}

export const replaceFix = (range: Range, text: string): Fix => ({
  title: `Change to ${text}`,
  edits: [{ range, text }],
});
