// The one checker of the editor, the language server and the command.
import type { DatasetProfile } from '../dataset/types.js';
import { isError, type Problem } from '../problem.js';
import type { Metric, Plan, Threshold } from '../run/plan.js';
import { summaryKeys } from '../stats/summary.js';
import { didYouMean, nearMisses } from '../template/names.js';
import { Binder, mappingOf } from './check/binder.js';
import { checkCandidate, supplyOf } from './check/candidate.js';
import type { CheckContext } from './check/context.js';
import { checkMetric } from './check/metric.js';
import { parseCondition } from './condition.js';
import { errorAt, replacing, valueOf } from './evaluation.js';
import type { CandidateEntry, Evaluation, MetricEntry } from './evaluation.js';

function checkThresholds(metrics: Metric[], { evaluation, problems }: CheckContext): Threshold[] {
  const { main, request } = evaluation;
  const written = Object.entries(main?.keys.thresholds ?? {});
  const known = written.length > 0 ? metrics.flatMap(summaryKeys) : [];
  for (const [key] of written.filter(([name]) => !known.includes(name))) {
    // A metric that could not be read has its own problem.
    if (!main || (!request.metrics && evaluation.problems.some(isError))) break;
    const at = main.keyAt(['thresholds', key]);
    const ofMetric = known.filter((name) => name.split('/')[0] === key.split('/')[0]);
    const [meant] = nearMisses(key, known);
    const advice =
      key.endsWith('/pass_rate') && ofMetric.length > 0
        ? ' Give the metric a "pass".'
        : didYouMean(meant) || ` There are ${(ofMetric.length > 0 ? ofMetric : known).join(', ')}.`;
    const fixes = replacing(at, meant);
    problems.push(
      errorAt(at, 'unknown-threshold', `No metric gives "${key}".${advice}`, { fixes }),
    );
  }
  return written.map(([key, condition]) => ({ key, condition: parseCondition(condition) }));
}

function duplicateNames(entries: (MetricEntry | CandidateEntry)[]): Problem[] {
  return entries
    .filter(({ name }, i) => entries.findIndex((other) => other.name === name) < i)
    .map(({ name, at }) =>
      errorAt(at, 'duplicate-name', `"${name}" is listed twice. Give one another "name".`),
    );
}

function whatIsMissing({ evaluation, forRun }: CheckContext): Problem[] {
  const { request, main, dataset, metrics, problems } = evaluation;
  if (problems.some(isError)) return [];
  const at = main?.firstLine ?? { file: request.file };
  const missing: Problem[] = [];
  if (!dataset)
    missing.push(
      errorAt(at, 'no-dataset', 'No dataset is chosen.', { severity: forRun ? 'error' : 'hint' }),
    );
  if (metrics.length === 0 && (forRun || main?.kind === 'eval'))
    missing.push(errorAt(at, 'no-metrics', 'No metric is listed.'));
  return missing;
}

/** A plan for each candidate, and all that is wrong. Plans with an error are for display only. */
export function checkEvaluation(
  evaluation: Evaluation,
  profile: DatasetProfile | undefined,
  { forRun = false } = {},
): { plans: Plan[]; problems: Problem[] } {
  const { request, layers, candidates, main } = evaluation;
  const problems = [
    ...evaluation.problems,
    ...duplicateNames(evaluation.metrics),
    ...duplicateNames(candidates),
  ];
  // A dataset that cannot be read has its own problem, and says nothing about columns.
  const context = {
    evaluation,
    profile: profile?.rowCount ? profile : undefined,
    forRun,
    problems,
  };
  problems.push(...whatIsMissing(context));

  const baseline = evaluation.baseline && checkCandidate(evaluation.baseline, context);
  const plans = (candidates.length > 0 ? candidates : [undefined]).map((entry): Plan => {
    const candidate = entry && checkCandidate(entry, context);
    const supply = supplyOf(
      entry,
      [candidate, baseline].filter((it) => it !== undefined),
      context,
    );
    const metrics = evaluation.metrics.map((metric) => checkMetric(metric, supply, context));
    const binder = new Binder(context.profile, layers, problems, supply(mappingOf(layers), false));
    for (const layer of layers.filter(({ file }) => !file || file === main)) {
      binder.checkMappings(layer, main?.firstLine ?? { file: request.file });
    }
    const readsBaseline = metrics.some(({ inputs }) =>
      Object.values(inputs).some(({ from }) => from === 'baseline'),
    );
    return {
      file: request.file,
      dataset: evaluation.dataset ?? '',
      candidate,
      // Responses that no metric reads are not worth paying for.
      baseline: readsBaseline ? baseline : undefined,
      metrics,
      thresholds: checkThresholds(metrics, context),
      pacing: {
        qps: valueOf(layers, 'qps'),
        concurrency: valueOf(layers, 'concurrency'),
        retryTimeout: valueOf(layers, 'retry_timeout'),
      },
      experiment: valueOf(layers, 'experiment'),
    };
  });
  // Each candidate meets the same metrics, and so the same problems.
  const distinct = new Map(
    problems.map((it) => [JSON.stringify([it.file, it.range, it.message]), it]),
  );
  return { plans, problems: [...distinct.values()] };
}
