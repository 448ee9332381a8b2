import { ProblemError } from '../problem.js';
import { readRows } from './read.js';
import type { DatasetSource, Row } from './types.js';

const KEPT_BATCHES = 64;
const IDLE_MS = 60_000;

/** Steps through a dataset: forwards by reading on, backwards through the batches last read. */
export class RowCursor {
  private reader?: AsyncGenerator<Row[]>;
  private recent: Row[][] = [];
  private isAtEnd = false;
  private queue: Promise<unknown> = Promise.resolve();
  private idle?: NodeJS.Timeout;

  constructor(private readonly source: DatasetSource) {}

  /** Broken rows are passed over, as the scan that reports them does. */
  row(index: number): Promise<Row | undefined> {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.close(), IDLE_MS).unref();
    return this.inTurn(() => this.seek(index));
  }

  /** Lets go of the file. A later `row` opens it again. */
  close(): void {
    clearTimeout(this.idle);
    void this.inTurn(() => this.rewind());
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.queue.then(task);
    this.queue = result.catch(() => {});
    return result;
  }

  private async rewind(): Promise<void> {
    await this.reader?.return(undefined);
    this.reader = undefined;
    this.recent = [];
    this.isAtEnd = false;
  }

  private async seek(index: number): Promise<Row | undefined> {
    if (index < (this.recent[0]?.[0]?.index ?? 0)) await this.rewind();
    this.reader ??= readRows(this.source, { onProblem: () => {} });
    try {
      while (!this.isAtEnd && (this.recent.at(-1)?.at(-1)?.index ?? -1) < index) {
        const next = await this.reader.next();
        if (next.done) this.isAtEnd = true;
        else if (this.recent.push(next.value) > KEPT_BATCHES) this.recent.shift();
      }
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
    }
    const batch = this.recent.findLast((rows) => rows[0]!.index <= index);
    return batch?.[index - batch[0]!.index];
  }
}
