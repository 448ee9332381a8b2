import { setTimeout as delay } from 'node:timers/promises';
import type { Wait } from '../models/types.js';
import { errorProblem, messageOf, ProblemError } from '../problem.js';
import type { RunManifest } from '../store/manifest.js';
import { ResumeLog } from '../store/resume-log.js';
import { Store } from '../store/store.js';
import { Evaluator } from './evaluator.js';
import { Responder } from './responder.js';
import { isJudged, type Plan } from './plan.js';
import type { PreparedRun } from './prepare.js';
import { newRunId, Recorder } from './recorder.js';
import { Resources } from './resources.js';

export type RunEvent =
  /** The store holds everything that these manifests count. */
  { type: 'started' | 'progress'; runs: RunManifest[] } | { type: 'waiting'; wait: Wait };

const PROGRESS_MS = 200;
/** Enough queued calls to keep any provider full, and few enough to bound memory. */
const CALLS_IN_HAND = 2048;

function rowsInHand(plans: Plan[]): number {
  const metrics = plans.flatMap((plan) => plan.metrics);
  // Rows that are answered from the cache leave at once, so the widest metric sets the bound.
  const samples = Math.max(1, ...metrics.filter(isJudged).map((it) => it.samplingCount));
  return Math.max(Math.ceil(CALLS_IN_HAND / samples), 2 * (plans[0]?.pacing.concurrency ?? 0));
}

/** Feeds rows to the evaluator, a bounded number at a time, and stops at the first fault. */
async function evaluateRows(
  prepared: PreparedRun,
  evaluator: Evaluator,
  recorders: Recorder[],
  signal: AbortSignal,
): Promise<void> {
  const limit = rowsInHand(prepared.plans) * recorders.length;
  let pending = 0;
  let fault: { error: unknown } | undefined;
  let wake = () => {};
  const fail = (error: unknown) => {
    fault ??= { error };
    wake();
  };
  const untilAtMost = async (count: number) => {
    while (pending > count && !fault) await new Promise<void>((resolve) => (wake = resolve));
    if (fault) throw fault.error;
  };

  let position = 0;
  for await (const rows of prepared.rows()) {
    signal.throwIfAborted();
    for (const row of rows) {
      evaluator.evaluate(row, position++).forEach((evaluated, i) => {
        pending++;
        evaluated.then((result) => {
          recorders[i]?.add(result);
          pending--;
          wake();
        }, fail);
      });
      if (pending >= limit) await untilAtMost(limit - 1);
    }
    await untilAtMost(limit);
    for (const recorder of recorders) recorder.flush();
  }
  await untilAtMost(0);
}

function endOf(error: unknown, signal: AbortSignal): Partial<RunManifest> {
  if (signal.aborted) return { status: 'cancelled' };
  if (error instanceof ProblemError) return { status: 'failed', problems: error.problems };
  const message = `Evalpad failed: ${(error instanceof Error && error.stack) || messageOf(error)}`;
  return { status: 'failed', problems: [errorProblem('internal', message)] };
}

function startRecorders(prepared: PreparedRun, store: Store): Recorder[] {
  const { plans, request, fingerprint, columns, rowCount, gitCommit } = prepared;
  const startedAt = new Date().toISOString();
  const group = newRunId(startedAt);
  const { rows, runName, noCache, dryRun, ...asked } = request;
  const shared = { request: asked, group, startedAt, fingerprint, columns, rowCount, gitCommit };
  return plans.map((plan, i) => {
    const id = plans.length > 1 ? `${group}-${i + 1}` : group;
    return new Recorder(store, {
      id,
      name: runName,
      plan,
      selection: rows,
      ...shared,
    });
  });
}

/** Runs every plan and stores each as a run. One that is cancelled or fails says so in its status. */
export function executeRun(
  prepared: PreparedRun,
  onEvent: (event: RunEvent) => void,
): Promise<RunManifest[]> {
  const { plans, request, context, fingerprint } = prepared;
  const store = new Store(context.workspace);

  async function run(resources: Resources): Promise<RunManifest[]> {
    await resources.loadUserCode();
    const resume = await ResumeLog.open(store, plans, fingerprint);
    const responder = await Responder.open(plans, resources, resume);
    const recorders = startRecorders(prepared, store);
    const usages = recorders.map(({ usage }) => usage);
    const evaluator = new Evaluator(plans, usages, resources, responder, request.noCache ?? false);
    const save = () => Promise.all(recorders.map((recorder) => recorder.save()));
    onEvent({ type: 'started', runs: await save() });

    const reporting = (async () => {
      const { signal } = resources;
      while (await delay(PROGRESS_MS, true, { signal }).catch(() => false)) {
        onEvent({ type: 'progress', runs: await save() });
      }
    })();
    const evaluating = evaluateRows(prepared, evaluator, recorders, resources.signal);
    // Reporting ends first only when the store cannot be written to, or on a cancel.
    const end = await Promise.race([evaluating, reporting.then(() => evaluating)]).then(
      (): Partial<RunManifest> => ({ status: 'done' }),
      (error) => endOf(error, context.signal),
    );
    resources.stop();
    await Promise.allSettled([evaluating, reporting]);

    const endedAt = new Date().toISOString();
    const finish = (recorder: Recorder) =>
      recorder
        .save({ ...end, endedAt })
        .catch((error) => recorder.manifest({ ...endOf(error, context.signal), endedAt }))
        .finally(() => recorder.close());
    const runs = await Promise.all(recorders.map(finish));
    await resume.close({ finished: runs.every(({ status }) => status === 'done') });
    return runs;
  }

  return Resources.use(plans, context, run, (wait) => onEvent({ type: 'waiting', wait }));
}
