import { lineRange, ProblemError, type Position, type Problem } from '../problem.js';
import { addChatColumns } from './chat-columns.js';
import type { Cells, Locate, Row, RowBatch } from './types.js';

export interface ReadOptions {
  signal?: AbortSignal;
  /** Takes each broken row, and reading goes on. A fault that ends the reading is still thrown. */
  onProblem?: (problem: Problem) => void;
  /** Hears of what is left out on purpose: a title above the header, or further sheets. */
  onNotice?: (problem: Problem) => void;
}

/** Where a reader puts its rows and its complaints. */
export class RowSink {
  private rows: Row[] = [];
  private count = 0;

  constructor(
    readonly path: string,
    private readonly options: ReadOptions,
  ) {}

  add(cells: Cells, line: number, endLine = line): Row {
    const row = { index: this.count++, line, endLine, cells };
    addChatColumns(row);
    this.rows.push(row);
    return row;
  }

  /** The rows added since the last call. */
  take(locate?: Locate): RowBatch {
    const batch = Object.defineProperty(this.rows, 'locate', { value: locate });
    this.rows = [];
    return batch;
  }

  brokenRow(code: string, message: string, at: Position | number): void {
    if (!this.options.onProblem) throw this.failure(code, message, at);
    this.options.onProblem(this.problem(code, message, at));
  }

  failure(code: string, message: string, at?: Position | number): ProblemError {
    return new ProblemError([this.problem(code, message, at)]);
  }

  notice(severity: 'warning' | 'hint', code: string, message: string, line?: number): void {
    this.options.onNotice?.({ ...this.problem(code, message, line), severity });
  }

  private problem(code: string, message: string, at?: Position | number): Problem {
    const range = typeof at === 'number' ? lineRange(at) : at && { start: at, end: at };
    return { code, severity: 'error', message, file: this.path, range };
  }
}
