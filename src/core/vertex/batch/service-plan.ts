import { ProblemError, problemError, type Problem } from '../../problem.js';
import { isJudged, type Plan } from '../../run/plan.js';
import { metricNameOf } from '../../run/thresholds.js';
import { googleModel, literalVariables } from '../template.js';
import { differencesIn, obstacleTo } from './metrics.js';

/** The plan as the service will run it, and all that the user should know of that. */
export function servicePlan(
  plan: Plan,
  skipUnsupported = false,
): { plan: Plan; warnings: Problem[] } {
  const { file } = plan;
  if (plan.candidate || plan.baseline) {
    const message = 'Vertex AI scores responses that a dataset already has, and generates none.';
    const advice = 'Run this here, export the results as JSONL, and submit those.';
    throw problemError('generates', `${message} ${advice}`, { file });
  }
  const taken = plan.metrics.filter((metric) => !obstacleTo(metric));
  const others = plan.metrics.filter(obstacleTo);
  const skips = skipUnsupported && taken.length > 0;
  const refusals = others.map((metric): Problem => {
    const hasThreshold = plan.thresholds.map(metricNameOf).includes(metric.name);
    const result = ` It is left out${hasThreshold ? ', and so is its threshold' : ''}.`;
    return {
      code: taken.length > 0 && !skips ? 'unsupported-metric' : 'not-on-vertex',
      severity: skips ? 'warning' : 'error',
      message: `Vertex AI does not take ${metric.name}: ${obstacleTo(metric)}.${skips ? result : ''}`,
    };
  });
  const errors = [...taken.filter(isJudged).flatMap(literalVariables), ...(skips ? [] : refusals)];
  if (errors.length > 0) throw new ProblemError(errors);

  const namesByNote = new Map<string, string[]>();
  for (const metric of taken) {
    for (const note of differencesIn(metric)) {
      namesByNote.set(note, [...(namesByNote.get(note) ?? []), metric.name]);
    }
  }
  const notes = [...namesByNote].map(([note, names]): Problem => {
    const message = `${names.join(', ')}: ${note}`;
    return { code: 'scored-differently', severity: 'warning', message };
  });
  const metrics = taken.map((it) =>
    isJudged(it) ? { ...it, judge: `vertex/${googleModel(it.judge)}`, generationConfig: {} } : it,
  );
  const thresholds = plan.thresholds.filter((it) =>
    taken.some(({ name }) => name === metricNameOf(it)),
  );
  return { plan: { ...plan, metrics, thresholds }, warnings: [...refusals, ...notes] };
}
