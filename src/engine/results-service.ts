import type { Row } from '../core/dataset/types.js';
import { isCoded, problemError, type Problem } from '../core/problem.js';
import { exportRuns } from '../core/report/export.js';
import { locateRow } from '../core/results/locate-row.js';
import { movedRows } from '../core/results/moved-rows.js';
import type { Sides } from '../core/results/paired-scores.js';
import { ResultsView } from '../core/results/results-view.js';
import { entriesAt, rowDetail, wholeText } from '../core/results/row-detail.js';
import { runLabels } from '../core/results/run-labels.js';
import { RunSet } from '../core/results/run-set.js';
import type { RowQuery, RunSource } from '../core/results/types.js';
import { rowRequests } from '../core/run/requests.js';
import { rerunRow } from '../core/run/rerun.js';
import type { EngineContext } from './context.js';

export function resultsService(context: EngineContext) {
  /** One panel shows results, so one view is kept. */
  let kept: { key: string; view: Promise<ResultsView> } | undefined;

  async function using<Answer>(source: RunSource, use: (view: ResultsView) => Promise<Answer>) {
    const open = async () =>
      new ResultsView(await RunSet.open(await context.store(source.root), source.runIds));
    const key = JSON.stringify(source);
    if (kept?.key !== key) kept = { key, view: open() };
    try {
      return await use(await kept.view);
    } catch (error) {
      kept = undefined;
      const unknown = isCoded(error, 'unknown-run');
      const gone = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw unknown || gone ? problemError('unknown-run', 'This run has been deleted.') : error;
    }
  }

  return {
    resultsOverview: (source: RunSource) => using(source, (view) => view.overview()),

    resultsPage: (source: RunSource, query: RowQuery, start: number, count: number) =>
      using(source, (view) => view.page(query, start, count)),

    resultsCounts: (source: RunSource) => using(source, (view) => view.counts()),

    resultDetail: (source: RunSource, position: number) =>
      using(source, ({ set }) => rowDetail(set, position)),

    resultText: (source: RunSource, position: number, fieldId: string) =>
      using(source, ({ set }) => wholeText(set, position, fieldId)),

    resultRequests: (source: RunSource, run: number, position: number) =>
      using(source, async ({ set }) => {
        const entry = (await entriesAt(set, position))[run];
        return entry ? rowRequests(set.runs[run]!.manifest.plan, entry.row, entry.result) : [];
      }),

    compareResults: (source: RunSource, sides: Sides) =>
      using(source, async ({ set }) => {
        const { compareRuns } = await import('../core/results/compare.js');
        return compareRuns(set, sides, runLabels(set.runs.map(({ manifest }) => manifest)));
      }),

    movedResults: (source: RunSource, sides: Sides, metric: string, count: number) =>
      using(source, ({ set }) => movedRows(set, sides, metric, count)),

    /** Where the row is in its file now, or else where it was. */
    locateResult: (source: RunSource, position: number) =>
      using(source, async ({ set }) => {
        const { stored, manifest } = set.runs[0];
        const file = manifest.plan.dataset;
        const [row] = (await stored.rows([position])) as [Row];
        const line = await locateRow(await context.source(file), row);
        return { file, line: line ?? row.line, found: line !== undefined };
      }),

    rerunResult: (source: RunSource, position: number, signal: AbortSignal) =>
      using(source, async ({ set }) => {
        const runContext = await context.forRun(source.root, signal);
        for (const [index, { stored }] of set.runs.entries()) {
          const own = set.positionIn(index, position);
          if (own >= 0) await rerunRow(stored, own, runContext);
        }
        // The view's own runs took the change in, so a refresh would not report it.
        kept = undefined;
      }),

    closeResults: () => void (kept = undefined),

    exportResults: async ({ root, runIds }: RunSource, path: string) =>
      exportRuns(await context.store(root), runIds, path),

    async storedRuns(root: string) {
      const damaged: Problem[] = [];
      const runs = await (await context.store(root)).listRuns((problem) => damaged.push(problem));
      return { runs, damaged };
    },

    renameRun: async (root: string, id: string, name: string) =>
      (await context.store(root)).renameRun(id, name),

    deleteRun: async (root: string, id: string) => (await context.store(root)).deleteRun(id),

    pruneRuns: async (root: string, keep: number) => (await context.store(root)).prune(keep),
  };
}
