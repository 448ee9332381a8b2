// The one checker of the editor, the language server and the command.
import type { DatasetProfile } from '../dataset/types.js';
import { distinctProblems, isError, replaceFix, type Problem } from '../problem.js';
import type { Candidate, Metric, Plan, Threshold } from '../run/plan.js';
import { summaryKeys } from '../stats/summary.js';
import { didYouMean, nearMisses } from '../template/names.js';
import { checkBareModel, checkCandidate } from './check/candidate.js';
import { checkUnusedMappings } from './check/mappings.js';
import { checkMetric } from './check/metric.js';
import type { Checked, Checking, Responders } from './check/checking.js';
import { parseCondition } from './condition.js';
import { valueIn, type Evaluation, type Named } from './evaluation.js';
import { MAX_SAMPLING_COUNT } from './request.js';

export interface CheckResult {
  /** One for each candidate. There are none past an error, unless a preview can do without. */
  plans: Plan[];
  problems: Problem[];
  /** Every metric and candidate, for the editor's features. */
  parts: Checked<Metric | Candidate>[];
}

const SPARED_BY_PREVIEW = ['no-judge', 'no-model', 'no-metrics', 'untrusted'];

function checkNames(named: Named[], kind: 'metric' | 'candidate'): Problem[] {
  return named
    .filter(({ name }, index) => named.findIndex((other) => other.name === name) < index)
    .map(({ name, namedAt }) => ({
      code: 'duplicate-name',
      severity: 'error',
      message: `Two ${kind}s are named "${name}". Give one its own name: { ${kind}: …, name: … }.`,
      ...namedAt,
    }));
}

function checkThresholds(
  { root, request }: Evaluation,
  metrics: Metric[],
  problems: Problem[],
): Threshold[] {
  const keys = metrics.flatMap(summaryKeys);
  return Object.entries(root?.keys.thresholds ?? {}).flatMap(([key, text]) => {
    if (keys.includes(key)) return { key, condition: parseCondition(text) };
    const at = root!.keyAt(['thresholds', key]);
    const [name, figure] = key.split('/');
    const own = keys.filter((other) => other.startsWith(`${name}/`));
    if (request.metrics?.length && own.length === 0) {
      const message = `"${name}" is not among the metrics of this run, so its threshold is not checked.`;
      problems.push({ code: 'skipped-threshold', severity: 'warning', message, ...at });
      return [];
    }
    const [meant] = figure ? nearMisses(key, keys) : own;
    const known =
      own.length > 0 ? own : keys.filter((other) => /\/(mean|candidate\w+)$/.test(other));
    const advice =
      figure === 'pass_rate' && own.length > 0
        ? ' A pass rate needs `pass` on the metric.'
        : didYouMean(meant) || ` There are ${known.join(', ')}.`;
    const message = `The summary has no "${key}".${advice}`;
    const fixes = meant ? [replaceFix(at.range, meant)] : [];
    problems.push({ code: 'unknown-threshold', severity: 'error', message, fixes, ...at });
    return [];
  });
}

function checkRequest({ evaluation, forRun }: Checking, parts: CheckResult['parts']): Problem[] {
  const { dataset, root, request, workspace, metrics } = evaluation;
  const problems: Problem[] = [];
  const report = (code: string, message: string, severity: Problem['severity'] = 'error') =>
    problems.push({ code, severity, message, ...(root?.firstLine ?? { file: request.file }) });
  const isSound = !evaluation.problems.some(isError) && !root?.problems.some(isError);
  if (dataset === undefined && isSound) {
    const message = `No dataset is chosen${forRun ? '' : ', so columns are not checked'}. Choose one, or name it with \`dataset:\`.`;
    report('no-dataset', message, forRun ? 'error' : 'hint');
  }
  if (metrics.length === 0 && isSound && (forRun || root?.kind === 'eval')) {
    report('no-metrics', 'No metric is named, so there is nothing to score.');
  }
  const count = request.samplingCount ?? workspace.settings.samplingCount ?? 1;
  if (!Number.isInteger(count) || count < 1 || count > MAX_SAMPLING_COUNT) {
    report('invalid-value', `The sampling count must be from 1 to ${MAX_SAMPLING_COUNT}.`);
  }
  const isLocal = metrics.every(
    (each) => each.kind === 'computed' && each.builtin.kind === 'local',
  );
  if (
    forRun &&
    !workspace.trusted &&
    !(isLocal && parts.every(({ value }) => value.kind === 'computed'))
  ) {
    report('untrusted', 'No model is called and no code is run until you trust this workspace.');
  }
  return problems;
}

/** A metric file that is run alone scores its dataset, and generates only what that lacks. */
function chooseResponders(checking: Checking) {
  const { candidates, baseline, borrowsCandidates, metrics, request } = checking.evaluation;
  if (!borrowsCandidates) return { candidates, baseline };
  const alone = metrics.map((metric) => checkMetric(metric, {}, checking));
  const lacks = alone.some(({ binder, uses }) =>
    uses.some(({ name }) => !binder.scope.bind(name)?.input),
  );
  const pairs = alone.some(({ value }) => value.kind === 'pairwise');
  return {
    candidates: lacks || request.model ? candidates : [],
    baseline: lacks && pairs ? baseline : undefined,
  };
}

export function checkEvaluation(
  evaluation: Evaluation,
  profile: DatasetProfile | undefined,
  { forRun = false } = {},
): CheckResult {
  const checking = { evaluation, profile, forRun };
  const { request, root, dataset, flags, top } = evaluation;
  const chosen = chooseResponders(checking);
  const implicit = chosen.candidates.length === 0 && request.model !== undefined;
  const candidates = implicit
    ? [checkBareModel(request.model as string, checking)]
    : chosen.candidates.map((candidate) => checkCandidate(candidate, checking));
  const baseline = chosen.baseline && checkCandidate(chosen.baseline, checking);

  const runs = (candidates.length > 0 ? candidates : [undefined]).map((candidate) => {
    const responders: Responders = {
      candidate: candidate?.value,
      baseline: baseline?.value,
      implicit,
    };
    const metrics = evaluation.metrics.map((metric) => checkMetric(metric, responders, checking));
    return { candidate: candidate?.value, metrics };
  });
  const parts = [
    ...candidates,
    ...(baseline ? [baseline] : []),
    ...runs.flatMap((run) => run.metrics),
  ];
  const found = [
    ...evaluation.problems,
    ...checkRequest(checking, parts),
    ...parts.flatMap((part) => part.problems),
    ...checkNames(evaluation.metrics, 'metric'),
    ...checkNames(chosen.candidates, 'candidate'),
  ];
  // Past a metric that did not load, its thresholds and mappings would only echo that.
  const isWhole = !evaluation.problems.some(isError);
  const metricsOf = (run: (typeof runs)[number]) => run.metrics.map(({ value }) => value);
  const thresholds = isWhole ? checkThresholds(evaluation, metricsOf(runs[0]!), found) : [];
  if (isWhole) found.push(...checkUnusedMappings(evaluation, parts));
  const problems = root?.isBroken ? root.problems : distinctProblems(found);

  const stops = (problem: Problem) => isError(problem) && !SPARED_BY_PREVIEW.includes(problem.code);
  if (dataset === undefined || problems.some(stops)) return { plans: [], problems, parts };
  const layers = [flags, ...top];
  const plans = runs.map((run): Plan => {
    const metrics = metricsOf(run);
    const readsBaseline = metrics.some(({ inputs }) =>
      Object.values(inputs).some(({ from }) => from === 'baseline'),
    );
    return {
      file: request.file,
      dataset,
      candidate: run.candidate,
      // Responses that no metric reads would be paid for and never seen.
      baseline: readsBaseline ? baseline?.value : undefined,
      metrics,
      thresholds,
      pacing: {
        qps: valueIn(layers, 'qps'),
        concurrency: valueIn(layers, 'concurrency'),
        retryTimeout: valueIn(layers, 'retry_timeout'),
      },
      experiment: valueIn(layers, 'experiment'),
    };
  });
  return { plans, problems, parts };
}
