import type { Outcome } from '../../core/run/outcome.js';
import type { Metric } from '../../core/run/plan.js';
import { readSnapshotAs, snapshotPath, splitRow } from '../../core/store/snapshot.js';
import type { Store } from '../../core/store/store.js';
import type { StoredRun } from '../../core/store/stored-run.js';
import type { Workspace } from '../../core/workspace.js';
import { alignRows, type EvaluatedRow, type Match } from './align.js';
import { changedMetrics } from './freshness.js';

/** One metric's verdict on one row, for one candidate. */
export interface RowScore {
  run: StoredRun;
  position: number;
  metric: Metric;
  /** Absent while the run has not reached the row. */
  outcome?: Outcome;
  /** What has changed since. */
  stale?: 'row' | 'metric';
}

interface Followed {
  run: StoredRun;
  outcomes: (Outcome[] | undefined)[];
  readUpTo: number;
  changed: boolean[];
}

/** The runs that were started together, laid over the dataset's rows as they are now. */
export class AlignedGroup {
  private aligned?: { texts: string[]; matches: (Match | undefined)[] };

  private constructor(
    private readonly runs: Followed[],
    private readonly evaluated: EvaluatedRow[],
  ) {}

  static async open(store: Store, ids: string[]): Promise<AlignedGroup> {
    const runs = await Promise.all(ids.map((id) => store.openRun(id)));
    const { fingerprint, rowCount } = runs[0]!.manifest;
    const evaluated: EvaluatedRow[] = [];
    const snapshot = snapshotPath(store.rowsFolder, fingerprint);
    for await (const rows of readSnapshotAs(splitRow, snapshot, rowCount)) evaluated.push(...rows);
    const followed = runs.map((run) => ({ run, outcomes: [], readUpTo: 0, changed: [] }));
    return new AlignedGroup(followed, evaluated);
  }

  async update(texts: string[], workspace: Workspace): Promise<void> {
    for (const followed of this.runs) {
      const { run, outcomes, readUpTo } = followed;
      await run.refresh();
      outcomes.length = run.manifest.rowCount;
      followed.readUpTo = await run.briefs((at, brief) => (outcomes[at] = brief), readUpTo);
      followed.changed = await changedMetrics(run.manifest.plan, workspace);
    }
    if (this.aligned?.texts !== texts) {
      this.aligned = { texts, matches: alignRows(texts, this.evaluated) };
    }
  }

  /** By candidate, then by metric. Undefined for a row that these runs left out. */
  scoresOf(row: number): RowScore[] | undefined {
    const match = this.aligned?.matches[row];
    if (!match) return undefined;
    const { position, edited } = match;
    const scores: RowScore[] = [];
    for (const { run, outcomes, changed } of this.runs) {
      run.manifest.plan.metrics.forEach((metric, i) => {
        const stale = edited ? 'row' : changed[i] ? 'metric' : undefined;
        scores.push({ run, position, metric, outcome: outcomes[position]?.[i], stale });
      });
    }
    const shown = scores.some(({ run, outcome }) => outcome ?? run.manifest.status === 'running');
    return shown ? scores : undefined;
  }
}
