import type { RunManifest } from '../store/manifest.js';
import type { StoredRun } from '../store/stored-run.js';
import { rolesOf, type Roles } from './roles.js';
import { ScoreColumn } from './score-column.js';

/** A stored run with its scores in memory. Its texts stay on disk. */
export class OpenRun {
  readonly roles: Roles;
  readonly columns: ScoreColumn[];
  private since = 0;

  constructor(readonly stored: StoredRun) {
    const { plan, rowCount } = stored.manifest;
    this.roles = rolesOf(stored.manifest);
    this.columns = plan.metrics.map((metric) => new ScoreColumn(metric, rowCount));
  }

  get manifest(): RunManifest {
    return this.stored.manifest;
  }

  column(metric: string): ScoreColumn | undefined {
    return this.columns.find((column) => column.metric.name === metric);
  }

  /** Fills the columns, as of the stored run's last refresh. */
  async readScores(): Promise<void> {
    this.since = await this.stored.briefs((position, outcomes) => {
      outcomes.forEach((outcome, i) => this.columns[i]?.set(position, outcome));
    }, this.since);
  }
}
