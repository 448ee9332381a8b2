import type { Row } from '../dataset/types.js';
import { judgeRow } from '../judge/judge-row.js';
import type { CallOptions, Usage } from '../models/types.js';
import { emptyUsage } from '../models/client.js';
import { builtinMetrics } from '../scoring/builtins.js';
import type { BuiltinMetric, Values } from '../scoring/types.js';
import { offScaleReason } from '../report/format.js';
import type { RunContext } from './context.js';
import { isOnScale } from './grading.js';
import { Responder } from './responder.js';
import { generationFailure, resolveInputs, rowForCode, type Sources } from './inputs.js';
import { unscored, type Outcome, type RowResult } from './outcome.js';
import type { ComputedMetric, JudgeMetric, Metric, Plan } from './plan.js';
import { sourcesOf } from './requests.js';
import { Resources } from './resources.js';

type Scorer<From> = (from: From, call: CallOptions) => Outcome | Promise<Outcome>;

function valueScorer(metric: JudgeMetric | ComputedMetric, resources: Resources): Scorer<Values> {
  if (metric.kind !== 'computed') {
    return (values, call) => judgeRow(metric, values, resources.models, call);
  }
  const builtin = builtinMetrics.get(metric.metric) as BuiltinMetric;
  if (builtin.kind === 'local') return builtin.scorer(metric.options);
  return (values, call) => builtin.score(values, metric.options, resources.models, call);
}

function scorerOf(metric: Metric, resources: Resources): Scorer<Sources> {
  if (metric.kind === 'code') {
    const code = resources.userCode(metric.file);
    return async (sources) => {
      const failure = generationFailure(sources);
      if (failure) return unscored(failure);
      return onScale(metric, await code.score(rowForCode(metric.inputs, sources)));
    };
  }
  const score = valueScorer(metric, resources);
  return (sources, call) => {
    const resolved = resolveInputs(metric.inputs, sources);
    return 'reason' in resolved ? unscored(resolved.reason) : score(resolved.values, call);
  };
}

function onScale({ scale }: Metric, outcome: Outcome): Outcome {
  if (!scale || outcome.status !== 'scored' || isOnScale(outcome.score, scale)) return outcome;
  return unscored(offScaleReason(outcome.score, scale));
}

/** Takes rows through generation and scoring, for plans that share a dataset and a baseline. */
export class Evaluator {
  private readonly runs;

  /** Each plan's calls are added to the usage at its own index. */
  constructor(
    plans: Plan[],
    usages: Usage[],
    resources: Resources,
    private readonly responder: Responder,
    private readonly fresh: boolean,
  ) {
    this.runs = plans.map((plan, i) => ({
      plan,
      usage: usages[i] as Usage,
      scorers: plan.metrics.map((metric) => scorerOf(metric, resources)),
    }));
  }

  /** One result for each plan. */
  evaluate(row: Row, position: number): Promise<RowResult>[] {
    let sharedBaseline: ReturnType<Responder['respond']> | undefined;
    return this.runs.map(async ({ plan, usage, scorers }) => {
      // Earlier rows go first, so that judging starts as responses arrive.
      const call = { usage, fresh: this.fresh, priority: -position };
      const result: RowResult = { position, outcomes: [] };
      if (plan.candidate || plan.baseline) {
        [result.response, result.baseline] = await Promise.all([
          plan.candidate && this.responder.respond(plan.candidate, row, call),
          plan.baseline && (sharedBaseline ??= this.responder.respond(plan.baseline, row, call)),
        ]);
      }
      const sources = sourcesOf(plan, row, result);
      const outcomes = scorers.map((score) => score(sources, call));
      const isPending = outcomes.some((outcome) => outcome instanceof Promise);
      result.outcomes = isPending
        ? await Promise.all(outcomes.map(async (it) => it))
        : (outcomes as Outcome[]);
      return result;
    });
  }
}

/** Evaluates a single row outside a run. */
export function evaluateOnce(
  plans: Plan[],
  row: Row,
  position: number,
  context: RunContext,
  { fresh, usage = emptyUsage() }: { fresh: boolean; usage?: Usage },
): Promise<RowResult[]> {
  return Resources.use(plans, context, async (resources) => {
    const usages = plans.map(() => usage);
    const responder = await Responder.open(plans, resources);
    return Promise.all(
      new Evaluator(plans, usages, resources, responder, fresh).evaluate(row, position),
    );
  });
}
