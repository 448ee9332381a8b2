import type { Store } from '../store/store.js';
import type { Entry } from '../store/stored-run.js';
import { matchRows, type Matching } from './matching.js';
import { OpenRun } from './open-run.js';

/** Runs that are viewed together. A position always counts the rows of the first. */
export class RunSet {
  private refreshing: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly runs: [OpenRun, ...OpenRun[]],
    /** Of each run with the first. */
    readonly matchings: Matching[],
  ) {}

  static async open(store: Store, references: string[]): Promise<RunSet> {
    const stored = await Promise.all(references.map((reference) => store.openRun(reference)));
    const runs = stored.map((run) => new OpenRun(run)) as RunSet['runs'];
    const set = new RunSet(runs, await Promise.all(runs.map((run) => matchRows(runs[0], run))));
    await set.refresh();
    return set;
  }

  get rowCount(): number {
    return this.runs[0].manifest.rowCount;
  }

  get version(): string {
    return this.runs.map(({ version }) => version).join();
  }

  refresh(): Promise<unknown> {
    const catchUp = async () => {
      for (const run of this.runs) await run.refresh();
    };
    return (this.refreshing = this.refreshing.then(catchUp, catchUp));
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
