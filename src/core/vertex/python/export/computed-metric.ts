import { isDeepStrictEqual } from 'node:util';
import { conditionLabel } from '../../../report/format.js';
import type { ComputedMetric } from '../../../run/plan.js';
import { builtinMetrics } from '../../../scoring/builtins.js';
import { differenceOf, ROUGE_TYPES, spellingsOf } from '../sdk.js';
import { call, Code, literal } from '../syntax/code.js';
import type { Program } from './program.js';
import type { TaskMetric } from './task.js';

const isTranslation = (metric: string): boolean => ['comet', 'metricx'].includes(metric);

/** The options that differ from their defaults. */
function chosenOptions({ metric, options }: ComputedMetric): Record<string, unknown> {
  const defaults = builtinMetrics.get(metric)?.options.safeParse({}).data ?? {};
  return Object.fromEntries(
    Object.entries(options).filter(([key, value]) => !isDeepStrictEqual(value, defaults[key])),
  );
}

/** It has no `code` when the SDK lacks the metric. */
export function computedMetric(program: Program, computed: ComputedMetric): TaskMetric {
  const { metric, name, pass } = computed;
  const { exists, isString, className, options } = spellingsOf(metric);
  const chosen = Object.entries(chosenOptions(computed));
  const taken = Object.fromEntries(chosen.filter(([key]) => options.includes(key)));
  const kept = Object.fromEntries(chosen.filter(([key]) => !options.includes(key)));
  const entry = {
    metric,
    ...(name !== metric && { name }),
    ...kept,
    ...(pass && { pass: conditionLabel(pass) }),
  };
  if (!exists) {
    program.warn(`Vertex AI has no ${metric}, so it is left out.`);
    return { name, entry, columns: new Map() };
  }

  program.note(differenceOf(metric, computed.options));
  // These two choose what the service does anyway.
  const ignored = Object.keys(kept).filter(
    (key) => kept[key] !== 'ascii' && key !== 'use_effective_order',
  );
  if (ignored.length > 0)
    program.note(`For ${name}, Vertex AI has no ${ignored.join(' or ')} option.`);

  const isClass = className !== undefined && (!isString || Object.keys(taken).length > 0);
  const rougeType = ROUGE_TYPES.get(metric);
  const sdkName = isClass && rougeType ? 'rouge' : metric;
  if (sdkName !== name) program.note(`The SDK reports ${name} as ${sdkName}.`);
  return {
    code: isClass
      ? call(program.use(className), { rouge_type: rougeType, ...taken })
      : new Code(literal(metric)),
    name: sdkName,
    entry: Object.keys(entry).length > 1 ? entry : undefined,
    columns: new Map(Object.entries(computed.inputs)),
    isStableOnly: isTranslation(metric),
  };
}
