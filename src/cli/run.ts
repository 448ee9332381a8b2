import type { RowSelection } from '../core/dataset/types.js';
import { estimateLine } from '../core/report/format.js';
import { estimateRun } from '../core/run/estimate.js';
import { executeRun } from '../core/run/execute.js';
import { prepareRun, type PreparedRun } from '../core/run/prepare.js';
import { verdictOf } from '../core/run/thresholds.js';
import type { RunManifest } from '../core/store/manifest.js';
import { Store } from '../core/store/store.js';
import { EXIT } from './exit-status.js';
import { contextOf, requestOf } from './options.js';
import { Progress } from './progress.js';
import type { RunFlags } from './run-command.js';
import { printRuns, printWhatWentWrong } from './run-summary.js';
import { print, printJson, printNote, printProblems } from './terminal.js';

export const EXIT_BY_VERDICT = {
  passed: EXIT.done,
  missed: EXIT.failed,
  stopped: EXIT.badInput,
  incomplete: EXIT.unscored,
  cancelled: EXIT.cancelled,
};

async function printEstimate(prepared: PreparedRun, json = false): Promise<void> {
  const estimate = await estimateRun(prepared);
  if (prepared.context.workspace.settings.prices && estimate.unpriced.length > 0) {
    printNote(`warning: The cost needs a --price for ${estimate.unpriced.join(' and ')}.`);
  }
  if (!json) return print(estimateLine(estimate));
  printJson({
    row_count: prepared.rowCount,
    calls: estimate.calls,
    cache_hits: estimate.cached,
    input_tokens: estimate.inputTokens,
    output_tokens: estimate.outputTokens,
    cost: estimate.cost ?? null,
    upper_bound: estimate.upperBound,
  });
}

/** Executes with progress on standard error, then says there why any row has no score. */
export async function executeWithProgress(prepared: PreparedRun): Promise<RunManifest[]> {
  const progress = new Progress();
  const runs = await executeRun(prepared, progress.onEvent).finally(() => progress.clear());
  await printWhatWentWrong(runs, new Store(prepared.context.workspace));
  return runs;
}

export async function run(file: string, flags: RunFlags, rows?: RowSelection): Promise<number> {
  const { runName, dryRun, cache, output = [], json } = flags;
  const context = await contextOf(flags, file);
  const request = { ...requestOf(file, flags), rows, runName, dryRun, noCache: !cache };
  const prepared = await prepareRun(request, context).catch((error: unknown) => {
    if (!context.signal.aborted) throw error;
  });
  if (!prepared) return EXIT.cancelled;
  printProblems(prepared.warnings);

  const store = new Store(context.workspace);
  const exports = output.length > 0 ? await import('../core/report/export.js') : undefined;
  // A bad path is refused before any call is paid for.
  for (const path of output) await exports?.checkExportPath(path, prepared.plans);
  if (dryRun) {
    await printEstimate(prepared, json);
    return EXIT.done;
  }

  const runs = await executeWithProgress(prepared);
  printRuns(runs, json);
  const ids = runs.map(({ id }) => id);
  for (const path of output) await exports?.exportRuns(store, ids, path);
  return EXIT_BY_VERDICT[verdictOf(runs)];
}
