import { Store } from '../core/store/store.js';
import type { RunManifest } from '../core/store/manifest.js';
import type { Workspace } from '../core/workspace.js';
import type { EngineContext } from './context.js';
import { DatasetScores } from './inline/dataset-scores.js';
import { explain } from './inline/explain.js';
import { fileSummaries } from './inline/summaries.js';

/** Scores beside the rows of open datasets, and summaries in the files that were run. */
export function inlineService(context: EngineContext) {
  const datasets = new Map<string, Promise<DatasetScores>>();
  const listings = new Map<string, Promise<RunManifest[]>>();
  let listedAt = 0;

  // Every keystroke asks for the runs, and few keystrokes change them.
  function runsOf(workspace: Workspace): Promise<RunManifest[]> {
    if (listedAt !== context.runChanges) listings.clear();
    listedAt = context.runChanges;
    const store = new Store(workspace);
    if (!listings.has(store.folder)) listings.set(store.folder, store.listRuns());
    return listings.get(store.folder)!;
  }

  /** Updates queue behind each other, so a reader never meets half of one. */
  function updated(path: string): Promise<DatasetScores> {
    const previous = datasets.get(path)?.catch(() => undefined);
    const next = (async () => {
      const scores = (await previous) ?? new DatasetScores(path);
      const workspace = await context.workspace(path);
      await scores.update(workspace, await runsOf(workspace));
      return scores;
    })();
    datasets.set(path, next);
    return next;
  }

  const scoresOf = (path: string) => datasets.get(path) ?? updated(path);

  return {
    releaseScores: (path: string) => void datasets.delete(path),

    /** Undefined when the dataset has no scores to show. */
    async updateScores(path: string) {
      const scores = await updated(path);
      return scores.isEmpty ? undefined : scores.rulerMarks();
    },

    async scoresWithin(path: string, lines: [first: number, last: number][]) {
      const scores = await scoresOf(path);
      return lines.flatMap(([first, last]) => scores.between(first, last));
    },

    explainScores: async (path: string, line: number) =>
      Promise.all((await scoresOf(path)).at(line).map(explain)),

    nextLowRow: async (path: string, line: number, step: 1 | -1) =>
      (await updated(path)).nextTrouble(line, step),

    async fileSummaries(path: string) {
      const workspace = await context.workspace(path);
      return fileSummaries(path, workspace, await runsOf(workspace));
    },
  };
}
