import { randomUUID } from 'node:crypto';
import type { Store } from '../store/store.js';
import type { Entry } from '../store/stored-run.js';
import { matchRows, type Matching } from './matching.js';
import { OpenRun } from './open-run.js';

/** Runs that are viewed together. A position always counts the rows of the first. */
export class RunSet {
  /** Changes whenever a run does. */
  version = randomUUID();
  private refreshing = Promise.resolve();
  private reading = Promise.resolve();

  private constructor(
    readonly runs: [OpenRun, ...OpenRun[]],
    /** Of each run with the first. */
    readonly matchings: Matching[],
  ) {}

  static async open(store: Store, references: string[]): Promise<RunSet> {
    const stored = await Promise.all(references.map((reference) => store.openRun(reference)));
    const runs = stored.map((run) => new OpenRun(run)) as RunSet['runs'];
    return new RunSet(runs, await Promise.all(runs.map((run) => matchRows(runs[0], run))));
  }

  get rowCount(): number {
    return this.runs[0].manifest.rowCount;
  }

  refresh(): Promise<void> {
    return (this.refreshing = this.after([this.refreshing], async ({ stored }) => {
      if (await stored.refresh()) this.version = randomUUID();
    }));
  }

  /** Call it before using the runs' columns. The first rows can show without it, so nothing else waits for it. */
  readScores(): Promise<void> {
    return (this.reading = this.after([this.refreshing, this.reading], (run) => run.readScores()));
  }

  private async after(earlier: Promise<void>[], task: (run: OpenRun) => Promise<void>) {
    await Promise.allSettled(earlier);
    for (const run of this.runs) await task(run);
  }

  /** A row's position in one of the runs, or -1 when that run does not have it. */
  positionIn(run: number, position: number): number {
    return this.matchings[run]?.positions[position] ?? -1;
  }

  /** By position, then by run. */
  async entries(positions: readonly number[]): Promise<[Entry, ...(Entry | undefined)[]][]> {
    const byRun = await Promise.all(
      this.runs.map(async ({ stored }, run) => {
        const own = positions.map((position) => this.positionIn(run, position));
        const present = own.filter((position) => position >= 0);
        const [rows, results] = await Promise.all([stored.rows(present), stored.results(present)]);
        const entries = new Map(rows.map((row, i) => [present[i], { row, result: results[i] }]));
        return own.map((position) => entries.get(position));
      }),
    );
    return positions.map((_, i) => byRun.map((entries) => entries[i]) as [Entry]);
  }
}
