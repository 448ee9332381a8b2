// What `evaluateDataset` is told of a metric, and what it is shown of a row.
import { createHash } from 'node:crypto';
import type { Cells } from '../../dataset/types.js';
import { resolveInputs } from '../../run/inputs.js';
import { isJudged, type ComputedMetric, type JudgeMetric, type Metric } from '../../run/plan.js';
import { NO_REFERENCE, textsOf } from '../../scoring/metric.js';
import { valueText } from '../../template/fill.js';
import { BASELINE } from '../../template/names.js';
import { differenceOf, ROUGE_TYPES } from '../python/sdk.js';
import { googleModel, templateText, variablesOf } from '../template.js';

/** A line of the uploaded file: text by variable. */
export type Instance = Record<string, string>;

function computedSpec({ metric, options }: ComputedMetric): object | undefined {
  if (metric === 'exact_match') return { exactMatchSpec: {} };
  if (metric === 'bleu') return { bleuSpec: { useEffectiveOrder: options.use_effective_order } };
  const rougeType = ROUGE_TYPES.get(metric);
  const { use_stemmer: useStemmer, split_summaries: splitSummaries } = options;
  return rougeType ? { rougeSpec: { rougeType, useStemmer, splitSummaries } } : undefined;
}

function judgeSpec(metric: JudgeMetric): object {
  const variables = variablesOf(metric);
  const metricPromptTemplate = templateText(metric, (name) => variables.get(name)!);
  const spec = { metricPromptTemplate, systemInstruction: metric.systemInstruction };
  if (metric.kind === 'pointwise') return { pointwiseMetricSpec: spec };
  const fields = { candidateResponseFieldName: 'response', baselineResponseFieldName: BASELINE };
  return { pairwiseMetricSpec: { ...spec, ...fields } };
}

/** Why the service does not take the metric, if it does not. */
export function obstacleTo(metric: Metric): string | undefined {
  if (metric.kind === 'code') return 'it runs no code of yours';
  if (isJudged(metric)) {
    if (metric.scale?.kind === 'words') return 'its scale is words, and the service gives numbers';
    const isGemini = /^gemini[^/]*$/.test(googleModel(metric.judge) ?? '');
    return isGemini
      ? undefined
      : `only Google's own Gemini models judge there, not ${metric.judge}`;
  }
  if (!computedSpec(metric)) return 'over a dataset it computes only exact_match, BLEU and ROUGE';
  const { trim, ignore_case, tokenizer } = metric.options;
  const isOther = metric.metric === 'bleu' && tokenizer !== 'default';
  const option = Object.entries({ trim, ignore_case, tokenizer: isOther }).find(([, on]) => on);
  return option && `it has no ${option[0]} option`;
}

/** How the service's scores can differ from those of a run on this machine. */
export function differencesIn(metric: Metric): string[] {
  if (metric.kind === 'computed') {
    // The effective order is passed on, so short responses score alike.
    const options = { ...metric.options, use_effective_order: false };
    return [differenceOf(metric.metric, options) ?? []].flat();
  }
  const isConfigured = isJudged(metric) && Object.keys(metric.generationConfig).length > 0;
  return [
    'Vertex AI asks for verdicts and combines samples by rules of its own.',
    ...(isConfigured ? ['Its generation_config is not sent.'] : []),
  ];
}

/** The part of a request that says what to score, and who judges. */
export function metricRequest(metric: Metric, parent: string): object {
  if (!isJudged(metric)) {
    return {
      metrics: [{ ...computedSpec(metric as ComputedMetric), aggregationMetrics: ['AVERAGE'] }],
    };
  }
  const isPair = metric.kind === 'pairwise';
  return {
    metrics: [{ ...judgeSpec(metric), aggregationMetrics: [isPair ? 'MODE' : 'AVERAGE'] }],
    autoraterConfig: {
      autoraterModel: `${parent}/publishers/google/models/${googleModel(metric.judge)}`,
      samplingCount: metric.samplingCount,
      ...(isPair && { flipEnabled: metric.flipEnabled }),
    },
  };
}

/** Turns rows into one metric's instances, and knows an instance again by its text. */
export class Instances {
  private readonly placeholders?: [placeholder: string, variable: string][];
  private readonly variables: string[];

  constructor(private readonly metric: Metric) {
    this.placeholders = isJudged(metric) ? [...variablesOf(metric)] : undefined;
    this.variables = this.placeholders?.map(([, name]) => name) ?? ['prediction', 'reference'];
  }

  of(cells: Cells): { instance: Instance } | { reason: string } {
    const resolved = resolveInputs(this.metric.inputs, { cells });
    if ('reason' in resolved) return resolved;
    if (this.placeholders) {
      const textOf = (name: string) => valueText(resolved.values[name]!);
      const texts = this.placeholders.map(([name, variable]) => [variable, textOf(name)]);
      return { instance: Object.fromEntries(texts) as Instance };
    }
    const [prediction, reference, other] = textsOf(resolved.values);
    if (reference === undefined) return NO_REFERENCE;
    return other === undefined
      ? { instance: { prediction, reference } }
      : { reason: 'Vertex AI takes one reference, and this row has several.' };
  }

  /** Other keys, and the order of keys, play no part. */
  key(instance: Record<string, unknown>): string {
    const texts = JSON.stringify(this.variables.map((name) => instance[name]));
    return createHash('sha256').update(texts).digest('base64');
  }
}
