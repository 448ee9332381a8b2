import { runCosts } from '../report/run-overview.js';
import { inputLabel } from './definitions.js';
import type { OpenRun } from './open-run.js';
import { RowOrder } from './row-order.js';
import { runLabels } from './run-labels.js';
import type { RunSet } from './run-set.js';
import { tableColumns, tableRows } from './table-rows.js';
import type { Overview, RowFilter, RowPage, RowQuery, RunOverview } from './types.js';

async function describeRun({ manifest, roles }: OpenRun, label: string): Promise<RunOverview> {
  const pairwise = manifest.plan.metrics.some(({ kind }) => kind === 'pairwise');
  const settled = pairwise && manifest.status !== 'running';
  return {
    manifest,
    label,
    responseLabel: roles.response && inputLabel(roles.response),
    costs: runCosts(manifest),
    againstBaseline: settled ? (await import('./compare.js')).againstBaseline(manifest) : [],
  };
}

/** Serves a set of runs to a table, a page at a time. */
export class ResultsView {
  private readonly order: RowOrder;

  constructor(readonly set: RunSet) {
    this.order = new RowOrder(set);
  }

  /** Catches up with the store. Pages are as of the last overview. */
  async overview(): Promise<Overview> {
    const { set } = this;
    await set.refresh();
    const labels = runLabels(set.runs.map(({ manifest }) => manifest));
    const { inputs, ...leading } = tableColumns(set);
    return {
      runs: await Promise.all(set.runs.map((run, index) => describeRun(run, labels[index]!))),
      columns: inputs.map(inputLabel),
      ...leading,
      version: set.version,
    };
  }

  counts(): Promise<Record<RowFilter, number>> {
    return this.order.counts();
  }

  async page(query: RowQuery, start: number, count: number): Promise<RowPage> {
    const positions = await this.order.positions(query);
    const rows = await tableRows(this.set, [...positions.subarray(start, start + count)], query);
    return { total: positions.length, rows };
  }
}
