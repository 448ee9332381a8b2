import { open } from 'node:fs/promises';
import { forEachLine, readLog } from './log.js';

// Reading across a gap is cheaper than a second read.
const LARGEST_GAP = 1 << 16;
const LARGEST_READ = 1 << 22;

/** The position that a line holds, or nothing for a torn line. */
export type PositionOf = (bytes: Buffer, start: number, end: number) => number | undefined;

/** Where each position's line sits in a log. A later line for a position replaces the earlier. */
export class LineIndex {
  private readonly starts: Float64Array;
  private readonly lengths: Uint32Array;
  private updating: Promise<unknown> = Promise.resolve();
  /** The bytes indexed so far. */
  size = 0;

  constructor(
    readonly path: string,
    count: number,
    private readonly positionOf: PositionOf,
  ) {
    this.starts = new Float64Array(count);
    this.lengths = new Uint32Array(count);
  }

  /** Takes in what was appended since the last update, and says whether there was any. */
  update(): Promise<boolean> {
    const readTail = async () => {
      const before = this.size;
      for await (const { bytes, offset } of readLog(this.path, before)) {
        forEachLine(bytes, (start, end) => {
          const position = this.positionOf(bytes, start, end);
          if (position === undefined) return;
          this.starts[position] = offset + start;
          this.lengths[position] = end - start;
        });
        this.size = offset + bytes.length;
      }
      return this.size > before;
    };
    const updated = this.updating.then(readTail, readTail);
    this.updating = updated;
    return updated;
  }

  /** Whether the line at this offset is the position's latest. */
  isLatest(position: number, offset: number): boolean {
    return this.starts[position] === offset && this.lengths[position] !== 0;
  }

  async lines(positions: readonly number[]): Promise<(string | undefined)[]> {
    const lines = new Array<string | undefined>(positions.length).fill(undefined);
    const wanted = positions
      .map((position, slot) => {
        const start = this.starts[position] ?? 0;
        return { slot, start, end: start + (this.lengths[position] ?? 0) };
      })
      .filter(({ start, end }) => end > start)
      .sort((a, b) => a.start - b.start);
    if (wanted.length === 0) return lines;

    const reads: { start: number; end: number; parts: typeof wanted }[] = [];
    for (const part of wanted) {
      const last = reads.at(-1);
      if (last && part.start - last.end < LARGEST_GAP && part.end - last.start < LARGEST_READ) {
        last.end = part.end;
        last.parts.push(part);
      } else reads.push({ ...part, parts: [part] });
    }
    const file = await open(this.path);
    try {
      for (const read of reads) {
        const bytes = Buffer.allocUnsafe(read.end - read.start);
        await file.read(bytes, 0, bytes.length, read.start);
        for (const { slot, start, end } of read.parts) {
          lines[slot] = bytes.toString('utf8', start - read.start, end - read.start);
        }
      }
    } finally {
      await file.close();
    }
    return lines;
  }
}
