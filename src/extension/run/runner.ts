import { CancellationError, commands, window, workspace } from 'vscode';
import type { Wait } from '../../core/models/types.js';
import { counted, estimateLine } from '../../core/report/format.js';
import type { Estimate } from '../../core/run/estimate.js';
import type { RunEvent } from '../../core/run/execute.js';
import type { RunRequest } from '../../core/run/prepare.js';
import type { RunManifest } from '../../core/store/manifest.js';
import type { RunReply } from '../../engine/run-service.js';
import { answered } from '../answered.js';
import { setContext } from '../context-keys.js';
import type { Services } from '../services.js';
import { askUntilReady } from './ask.js';
import { RunProgress } from './progress.js';

const TRIAL_ROWS = 10;

export interface RunOptions {
  signal?: AbortSignal;
  /** By default the results open beside the editor as the run starts. */
  showResults?: boolean;
  onProgress?: (runs: RunManifest[]) => void;
}

interface ActiveRun {
  request: string;
  ids: string[];
  controller: AbortController;
}

/** There is one engine in a window, and so one set of the runs that it is making. */
const active = new Set<ActiveRun>();

/** Cancels the run with this id, with those that were started with it; or else every run. */
export function cancelRuns(id?: string): void {
  for (const run of active) if (!id || run.ids.includes(id)) run.controller.abort();
}

/** Gives the request that the user agrees to, which may have fewer rows. */
async function confirm(request: RunRequest, estimate: Estimate, rowCount: number) {
  const all = { title: `Run ${counted(rowCount, 'Row')}`, request };
  const trial = {
    title: `Run First ${TRIAL_ROWS} Rows`,
    request: { ...request, rows: { kind: 'first', count: TRIAL_ROWS } } satisfies RunRequest,
  };
  const question = `Make ${estimate.upperBound ? 'up to ' : ''}${counted(estimate.calls, 'model call')}?`;
  const detail = `Estimate: ${estimateLine(estimate).replaceAll(' · ', ', ')}.`;
  const choices = rowCount > TRIAL_ROWS ? [all, trial] : [all];
  return (await answered(window.showWarningMessage(question, { modal: true, detail }, ...choices)))
    .request;
}

async function execute(
  services: Services,
  request: RunRequest,
  mostCalls: number,
  { signal, showResults = true, onProgress }: RunOptions,
): Promise<RunReply> {
  const { root } = services.workspaces.of(request.file);
  const run: ActiveRun = {
    request: JSON.stringify(request),
    ids: [],
    controller: new AbortController(),
  };
  const show = (ids: string[]) => commands.executeCommand('evalpad.showResults', root, ids);
  // A second click on Run would pay for every call that is under way a second time.
  const twin = [...active].find((other) => other.request === run.request);
  if (twin) {
    window.setStatusBarMessage('This evaluation is already running.', 4000);
    if (showResults && twin.ids.length > 0) void show(twin.ids);
    throw new CancellationError();
  }

  const progress = new RunProgress(request.file, () => run.controller.abort());
  let runs: RunManifest[] = [];
  let latestWait: Wait | undefined;
  const onEvent = (event: RunEvent) => {
    if (event.type === 'waiting') return void (latestWait = event.wait);
    runs = event.runs;
    run.ids = runs.map(({ id }) => id);
    const wait = latestWait && latestWait.until > Date.now() ? latestWait : undefined;
    progress.update(runs, wait);
    services.runChanges.fire({ root, runs, wait });
    onProgress?.(runs);
    if (event.type === 'started' && showResults) void show(run.ids);
  };

  active.add(run);
  setContext('running', active.size > 0);
  const cancelled = AbortSignal.any([run.controller.signal, ...(signal ? [signal] : [])]);
  try {
    const reply = await services.engine.run(request, mostCalls, onEvent, cancelled);
    if ('runs' in reply) services.runChanges.fire({ root, runs: reply.runs });
    return reply;
  } catch (error) {
    if (runs.length > 0) services.runChanges.fire({ root, runs: [] });
    throw error;
  } finally {
    active.delete(run);
    setContext('running', active.size > 0);
    progress.dispose();
  }
}

/**
 * A whole run as the user meets it: questions, a confirmation if it is large, progress, and any
 * problem that stopped it. A run that was cancelled or that failed says so in its status.
 */
export async function runEvaluation(
  services: Services,
  start: string | RunRequest,
  options: RunOptions = {},
): Promise<RunManifest[]> {
  const mostCalls = workspace.getConfiguration('evalpad').get('confirmAboveCalls', 0);
  const { runs, warnings } = await askUntilReady(services, start, async (request) => {
    let reply = await execute(services, request, mostCalls, options);
    while ('estimate' in reply) {
      const agreed = await confirm(request, reply.estimate, reply.rowCount);
      reply = await execute(services, agreed, Infinity, options);
    }
    return reply;
  });
  // A warning about a place in a file is on view there already.
  services.showProblems(runs[0]?.problems ?? warnings.filter(({ range }) => !range));
  return runs;
}
