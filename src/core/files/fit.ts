import * as z from 'zod';
import { predefinedNames } from '../../catalog/catalog.js';
import type { DatasetProfile } from '../dataset/types.js';
import type { Best, Metric, Scale } from '../run/plan.js';
import { builtinMetrics } from '../scoring/builtins.js';
import type { BuiltinMetric } from '../scoring/types.js';
import { Scope } from '../template/scope.js';
import type { Workspace } from '../workspace.js';
import { checkEvaluation } from './check.js';
import { findDefinitionFiles } from './project-files.js';
import { fileKind } from './kinds.js';
import { loadEvaluation } from './load.js';

export interface MetricOption {
  name: string;
  description: string;
  /** Absent for an option that must be given. */
  default?: unknown;
  values?: unknown[];
}

export interface MetricChoice {
  name: string;
  /** Only the workspace's own metrics have one. */
  file?: string;
  group: 'pointwise' | 'pairwise' | 'computed' | 'workspace';
  description: string;
  inputs: string[];
  scale?: Scale;
  best: Best;
  options: MetricOption[];
  /** The inputs that the dataset lacks; none when there is no dataset. */
  missing: string[];
}

function computedChoice(builtin: BuiltinMetric, profile?: DatasetProfile): MetricChoice {
  const { name, description, scale, best } = builtin;
  const { properties = {} } = z.toJSONSchema(builtin.options, { io: 'input' });
  const options = Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(
    ([key, it]) => ({
      name: key,
      description: it.description ?? '',
      default: it.default,
      values: it.enum,
    }),
  );
  const inputs = builtin.inputs(Object.fromEntries(options.map((it) => [it.name, it.default])));
  const missing = inputs.filter((input) => profile && !new Scope(profile).bind(input));
  return { name, group: 'computed', description, inputs, scale, best, options, missing };
}

async function fileChoice(target: string, workspace: Workspace, profile?: DatasetProfile) {
  const request = { file: profile?.path ?? 'dataset.jsonl', metrics: [target] };
  const [part] = checkEvaluation(await loadEvaluation(request, workspace), profile).parts;
  if (!part) return [];
  const { binder, definition } = part;
  const metric = part.value as Metric;
  const inputs = metric.kind === 'code' ? [] : Object.keys(metric.inputs);
  const choice: MetricChoice = {
    name: metric.name,
    file: metric.file,
    group: metric.file ? 'workspace' : metric.kind === 'pairwise' ? 'pairwise' : 'pointwise',
    description: definition?.keys.description ?? '',
    inputs,
    scale: metric.scale,
    best: metric.best,
    options: [],
    missing: inputs.filter((input) => profile && !binder.scope.bind(input)?.input),
  };
  return [choice];
}

/** Every metric that can be picked, and whether it fits the dataset. */
export async function describeMetrics(
  workspace: Workspace,
  profile?: DatasetProfile,
): Promise<MetricChoice[]> {
  const own = (await findDefinitionFiles(workspace.root)).filter((path) =>
    fileKind(path)?.endsWith('metric'),
  );
  const targets = [...own, ...predefinedNames()];
  const judged = await Promise.all(targets.map((target) => fileChoice(target, workspace, profile)));
  const computed = [...new Set(builtinMetrics.values())].map((it) => computedChoice(it, profile));
  return [...judged.flat(), ...computed];
}
