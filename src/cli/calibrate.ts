import { calibratePredicted, metricNamed } from '../core/calibration/predicted.js';
import { fileKind } from '../core/files/kinds.js';
import { isError, problemError, ProblemError } from '../core/problem.js';
import { thresholdLine } from '../core/report/format.js';
import type { JudgeMetric } from '../core/run/plan.js';
import type { CalibrateFlags } from './calibrate-command.js';
import { checkAgreement, parseThreshold } from './calibrate-gate.js';
import { printReports, type Report } from './calibrate-report.js';
import { EXIT } from './exit-status.js';
import { absolute, requestOf, workspaceOf } from './options.js';
import { printNote } from './terminal.js';

/** Errors that stop a run, and do not matter when no model is called and no code is run. */
const ABOUT_CALLS = ['needs-consent', 'bad-model', 'no-model', 'no-judge', 'no-metrics'];

/** The dataset, and the metric whose scale its verdicts are on, where a file or a flag names one. */
async function predictedSource(file: string, flags: CalibrateFlags) {
  if (fileKind(file) === 'dataset' && !flags.metric) return { path: absolute(file) };
  const { loadEvaluation } = await import('../core/files/load.js');
  const { checkEvaluation } = await import('../core/files/check.js');
  const evaluation = await loadEvaluation(requestOf(file, flags), workspaceOf(flags, file));
  // With no profile no column is asked for: the texts that were judged need not be there.
  const { parts, problems } = checkEvaluation(evaluation, undefined);
  const path = evaluation.dataset;
  const causes = problems.filter(
    (it) => it.code === 'no-dataset' || (isError(it) && !ABOUT_CALLS.includes(it.code)),
  );
  if (path === undefined || causes.length > 0) {
    throw new ProblemError(causes.map((problem) => ({ ...problem, severity: 'error' })));
  }
  // A metric is there once for each candidate.
  const judges = parts
    .flatMap(({ value }) => (value.kind === 'pointwise' || value.kind === 'pairwise' ? value : []))
    .filter(({ name }, i, all) => all.findIndex((other) => other.name === name) === i);
  const names = [flags.predicted, flags.human].map(metricNamed);
  const metric: JudgeMetric | undefined = judges[1]
    ? judges.find(({ name }) => names.includes(name))
    : judges[0];
  if (metric || !judges[1]) return { path, metric };
  const message = 'It has several judge metrics. Pass --metric to say whose verdicts these are.';
  throw problemError('several-metrics', message, { file: absolute(file) });
}

async function predictedReport(file: string, predicted: string, flags: CalibrateFlags) {
  const { path, metric } = await predictedSource(file, flags);
  const { human, against } = flags;
  return calibratePredicted({ path }, { predicted, human, against }, metric);
}

export async function calibrateFile(file: string, flags: CalibrateFlags): Promise<number> {
  const thresholds = flags.threshold?.map(parseThreshold) ?? [];
  const reports: Report[] | number = flags.predicted
    ? [await predictedReport(file, flags.predicted, flags)]
    : await (await import('./calibrate-judges.js')).judgeReports(file, flags);
  if (typeof reports === 'number') return reports;
  printReports(reports, flags);
  const results = thresholds.flatMap((threshold) => checkAgreement(reports, threshold));
  for (const result of results) printNote(thresholdLine(result));
  if (results.some(({ verdict }) => verdict === 'missed')) return EXIT.failed;
  if (reports.some(({ calibration }) => calibration.leftOut.unscored)) return EXIT.unscored;
  return reports.every(({ calibration }) => calibration.n === 0) ? EXIT.badInput : EXIT.done;
}
