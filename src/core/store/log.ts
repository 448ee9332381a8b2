// Logs of lines. Each has a single writer that only appends, so a crash costs one line at most.
import { appendFileSync, closeSync, createReadStream, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, problemError, type ProblemError } from '../problem.js';

const NEWLINE = 10;

export function writeFailure(path: string, error: unknown): ProblemError {
  const advice = 'Results stored so far are kept; mend this and run again to resume.';
  return problemError('store-write', `Cannot write: ${messageOf(error)}. ${advice}`, {
    file: path,
  });
}

export class LogWriter {
  private descriptor?: number;
  private failure?: ProblemError;

  /** The file is made by the first append. */
  constructor(readonly path: string) {}

  /** Takes whole lines. It is synchronous, so that what was appended survives a kill. */
  append(lines: string | Uint8Array): void {
    // A failed write may have left half a line, which the next one would run into.
    if (this.failure) throw this.failure;
    try {
      if (this.descriptor === undefined) {
        mkdirSync(dirname(this.path), { recursive: true });
        this.descriptor = openSync(this.path, 'a');
      }
      appendFileSync(this.descriptor, lines);
    } catch (error) {
      throw (this.failure = writeFailure(this.path, error));
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

/** Whole lines of a log, newlines included, and where they start in the file. */
export interface LogChunk {
  bytes: Buffer;
  offset: number;
}

/** Reads a log from a line's start. A last line with no newline is left out; no file is no lines. */
export async function* readLog(path: string, start = 0): AsyncGenerator<LogChunk> {
  let offset = start;
  let pending: Buffer[] = [];
  try {
    for await (const read of createReadStream(path, { start })) {
      const chunk = read as Buffer;
      const end = chunk.lastIndexOf(NEWLINE) + 1;
      if (end > 0) {
        const bytes = Buffer.concat([...pending, chunk.subarray(0, end)]);
        yield { bytes, offset };
        offset += bytes.length;
        pending = [];
      }
      pending.push(chunk.subarray(end));
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}

/** Visits each line's bounds within `bytes`, without its newline. */
export function forEachLine(bytes: Buffer, visit: (start: number, end: number) => void): void {
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(NEWLINE, start);
    visit(start, end);
    start = end + 1;
  }
}
