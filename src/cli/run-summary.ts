import { lineRange, type Problem } from '../core/problem.js';
import { counted } from '../core/report/format.js';
import { runText } from '../core/report/terminal-text.js';
import { checkThresholds } from '../core/run/thresholds.js';
import { oneLine } from '../core/short-text.js';
import { summaryMetrics } from '../core/stats/figures.js';
import type { RunManifest } from '../core/store/manifest.js';
import type { Store } from '../core/store/store.js';
import { print, printJson, printNote, printProblems } from './terminal.js';

const MOST_REASONS = 5;

export function runJson(run: RunManifest) {
  return {
    id: run.id,
    candidate: run.plan.candidate?.name ?? null,
    row_count: run.rowCount,
    summary_metrics: summaryMetrics(run.summaries),
    usage: run.usage,
    status: run.status,
    name: run.name ?? null,
    experiment: run.plan.experiment ?? null,
    started_at: run.startedAt,
    git_commit: run.gitCommit ?? null,
    thresholds: checkThresholds(run),
    confusion_matrices: Object.fromEntries(
      run.summaries.flatMap(({ name, confusion }) => (confusion ? [[name, confusion]] : [])),
    ),
  };
}

export function printRuns(runs: RunManifest[], json = false): void {
  if (json) printJson({ runs: runs.map(runJson) });
  else print(runs.map(runText).join('\n\n\n'));
}

/** The first row for each distinct reason, with how many rows share it. */
async function unscoredProblems(manifest: RunManifest, store: Store): Promise<Problem[]> {
  const run = await store.openRun(manifest.id);
  const reasons = new Map<string, { position: number; count: number }>();
  await run.briefs((position, outcomes) => {
    outcomes.forEach((outcome, i) => {
      if (outcome.status !== 'unscored') return;
      const message = `${manifest.plan.metrics[i]?.name} is unscored: ${oneLine(outcome.reason)}`;
      const seen = reasons.get(message);
      if (seen)
        Object.assign(seen, { position: Math.min(seen.position, position), count: seen.count + 1 });
      else if (reasons.size < MOST_REASONS) reasons.set(message, { position, count: 1 });
    });
  });
  const rows = await run.rows([...reasons.values()].map(({ position }) => position));
  return [...reasons].map(([message, { count }], i) => ({
    code: 'unscored',
    severity: 'warning',
    file: manifest.plan.dataset,
    range: lineRange(rows[i]?.line ?? 1),
    message: count > 1 ? `${message} (and ${counted(count - 1, 'more row')})` : message,
  }));
}

export async function printWhatWentWrong(runs: RunManifest[], store: Store): Promise<void> {
  // Runs of one group stop together, for one cause.
  const stopped = runs.find(({ status }) => status !== 'done');
  if (stopped?.problems) return printProblems(stopped.problems);
  if (stopped) return printNote('Cancelled. Run again to send only what is missing.');
  for (const run of runs) {
    if (!run.summaries.some(({ figures }) => figures.unscored)) continue;
    printProblems(await unscoredProblems(run, store));
  }
}
