// Runs the judges on the labelled rows, and whatever they are compared with.
import { calibrate } from '../core/calibration/calibrate.js';
import { compareJudges, requireCounterpart } from '../core/calibration/compare.js';
import { storedRows } from '../core/calibration/judged-rows.js';
import { labelledRows } from '../core/calibration/labelled-rows.js';
import {
  labelledWork,
  untaughtRows,
  withMetrics,
  withVerdicts,
} from '../core/calibration/narrow.js';
import { fileKind } from '../core/files/kinds.js';
import type { RunContext } from '../core/run/context.js';
import type { JudgeMetric } from '../core/run/plan.js';
import { prepareRun, type PreparedRun, type RunRequest } from '../core/run/prepare.js';
import { Store } from '../core/store/store.js';
import type { StoredRun } from '../core/store/stored-run.js';
import type { CalibrateFlags } from './calibrate-command.js';
import type { Report } from './calibrate-report.js';
import { EXIT } from './exit-status.js';
import { absolute, contextOf, requestOf } from './options.js';
import { executeWithProgress } from './run.js';
import { printProblems } from './terminal.js';

async function prepareMetrics(request: RunRequest, context: RunContext, names?: string[]) {
  const prepared = await prepareRun(request, context);
  const plans = prepared.plans.map((plan) => (names ? withMetrics(plan, names) : plan));
  return { ...prepared, plans };
}

/** The same evaluation with another metric file, or else another judge. */
function otherRequest(against: string, { request, plans }: PreparedRun): RunRequest {
  if (fileKind(against) !== 'metric') return { ...request, judge: against };
  const other = { ...request, dataset: plans[0]!.dataset };
  const metric = absolute(against);
  const isAlone = fileKind(request.file) === 'metric' && !request.metrics;
  return isAlone ? { ...other, file: metric } : { ...other, metrics: [metric] };
}

async function otherSide(against: string, own: PreparedRun, store: Store) {
  const isMetric = fileKind(against) === 'metric';
  if (!isMetric && !against.includes('/')) return store.openRun(against);
  const names = isMetric ? undefined : own.plans[0]!.metrics.map(({ name }) => name);
  const request = otherRequest(against, own);
  const other = await prepareMetrics(request, own.context, names);
  const rows = await untaughtRows(other);
  return rows === request.rows ? other : prepareMetrics({ ...request, rows }, own.context, names);
}

/** The reports, or else the exit status of a run that stopped. */
async function runJudges(file: string, flags: CalibrateFlags, context: RunContext) {
  const store = new Store(context.workspace);
  const request = requestOf(file, flags);
  const whole = await prepareRun({ ...request, dryRun: true }, context);
  printProblems(whole.warnings);
  const { metrics, rows } = await labelledWork(whole, flags.human);
  const own = await prepareMetrics({ ...request, rows }, context, [...metrics.keys()]);
  const other = flags.against ? await otherSide(flags.against, own, store) : undefined;
  const otherPlan = other && ('plans' in other ? other.plans[0] : other.manifest.plan);
  // A comparison that cannot be made is refused before any call is paid for.
  const counterparts = (own.plans[0]!.metrics as JudgeMetric[]).map(
    (metric) => otherPlan && requireCounterpart(metric, otherPlan).name,
  );

  const sides: StoredRun[][] = [];
  for (const side of other ? [own, other] : [own]) {
    const runs = 'plans' in side ? await executeWithProgress(side) : [side.manifest];
    if (context.signal.aborted) return EXIT.cancelled;
    if ('plans' in side && runs.some(({ status }) => status !== 'done')) return EXIT.badInput;
    sides.push(await Promise.all(runs.map(({ id }) => store.openRun(id))));
  }

  const reports: Report[] = [];
  for (const [i, [name, labels]] of [...metrics].entries()) {
    const runs = storedRows(sides[0]!, name);
    const { metric } = runs[0]!;
    const found = labels
      ? await withVerdicts(labels, runs)
      : await labelledRows(runs, { columns: whole.columns, column: flags.human });
    const others = sides[1] && storedRows(sides[1], counterparts[i]!);
    reports.push({
      ...{ name, scheme: metric, column: found.column, problems: found.problems },
      calibration: calibrate(metric, found.rows),
      comparison: others && (await compareJudges(metric, found.rows, others)),
    });
  }
  return reports;
}

export async function judgeReports(file: string, flags: CalibrateFlags) {
  const context = await contextOf(flags, file);
  return runJudges(file, flags, context).catch((error: unknown) => {
    if (context.signal.aborted) return EXIT.cancelled;
    throw error;
  });
}
