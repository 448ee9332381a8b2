/** Where a reply is stored: a row of numbers in these columns. */
export const [HASH, TIME, OFFSET, LENGTH, LOG] = [0, 1, 2, 3, 4] as const;
export const ROW = 5;

/**
 * The newest stored reply for each hash. It is one open-addressed array, as a Map of a million
 * strings and objects is several times larger and slower to fill.
 */
export class ReplyIndex {
  private rows = new Float64Array(1024 * ROW);
  private count = 0;

  /** Adds rows that lie end to end, all of one log. */
  add(rows: ArrayLike<number>, log?: number): void {
    this.reserve(this.count + rows.length / ROW);
    for (let from = 0; from < rows.length; from += ROW) {
      if (rows[from + LENGTH] === 0) continue;
      const to = this.slot(rows[from + HASH]!);
      if (this.rows[to + LENGTH] === 0) this.count++;
      else if (this.rows[to + TIME]! > rows[from + TIME]!) continue;
      for (let column = 0; column < ROW; column++) this.rows[to + column] = rows[from + column]!;
      if (log !== undefined) this.rows[to + LOG] = log;
    }
  }

  find(hash: number): Float64Array | undefined {
    const at = this.slot(hash);
    return this.rows[at + LENGTH] === 0 ? undefined : this.rows.subarray(at, at + ROW);
  }

  get size(): number {
    return this.count;
  }

  private slot(hash: number): number {
    const { rows } = this;
    let at = (hash & (rows.length / ROW - 1)) * ROW;
    while (rows[at + LENGTH] !== 0 && rows[at + HASH] !== hash) at = (at + ROW) % rows.length;
    return at;
  }

  private reserve(count: number): void {
    const old = this.rows;
    if (count * ROW <= old.length * 0.75) return;
    this.rows = new Float64Array(2 ** Math.ceil(Math.log2(count / 0.75)) * ROW);
    for (let from = 0; from < old.length; from += ROW) {
      if (old[from + LENGTH] === 0) continue;
      const to = this.slot(old[from + HASH]!);
      for (let column = 0; column < ROW; column++) this.rows[to + column] = old[from + column]!;
    }
  }
}
