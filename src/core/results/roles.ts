import { findColumn } from '../dataset/names.js';
import type { Input } from '../run/plan.js';
import type { RunManifest } from '../store/manifest.js';
import {
  isBaseline,
  isResponse,
  isStandard,
  mayBeResponse,
  soundsLikeResponse,
} from '../template/names.js';

/** The parts that a row's values play in a run. */
export interface Roles {
  response?: Input;
  baseline?: Input;
  reference?: Input;
  /** The other columns that the run read or that have a standard name, the prompt first. */
  inputs: string[];
  /** The values that a metric reads as tool calls. */
  calls: Input[];
}

export const columnOf = (input: Input | undefined): string | undefined =>
  input?.from === 'dataset' ? input.path[0] : undefined;

const isAnyOf =
  (...names: string[]) =>
  (name: string) =>
    findColumn(name, names) !== undefined;

export function rolesOf({ plan, columns }: RunManifest): Roles {
  const { candidate, baseline, metrics } = plan;
  const read = metrics.flatMap(({ inputs }) => Object.entries(inputs));
  const named = (test: (name: string) => boolean) => read.find(([name]) => test(name))?.[1];
  const pairwise = metrics.find((metric) => metric.kind === 'pairwise');
  const unread = (test: (name: string) => boolean): Input | undefined => {
    const column = columns.find(test);
    return column === undefined ? undefined : { from: 'dataset', path: [column] };
  };

  const isReference = isAnyOf('reference', 'reference_trajectory');
  const roles = {
    response: candidate
      ? { from: 'response' as const, path: [] }
      : (named(isResponse) ??
        pairwise?.inputs[pairwise.pair.candidate] ??
        named(isAnyOf('predicted_trajectory')) ??
        named(soundsLikeResponse) ??
        named(mayBeResponse) ??
        unread(isResponse)),
    baseline: baseline
      ? { from: 'baseline' as const, path: [] }
      : (pairwise?.inputs[pairwise.pair.baseline] ?? named(isBaseline)),
    reference: named(isReference) ?? unread(isReference),
  };

  const asked = [candidate, baseline].flatMap((each) => Object.values(each?.inputs ?? {}));
  const isPrompt = isAnyOf('prompt', 'source');
  const prompt = named(isPrompt);
  const inputs = new Set(
    [prompt?.from === 'dataset' ? prompt : unread(isPrompt), ...asked, ...read.map(([, it]) => it)]
      .flatMap((input) => (input?.from === 'columns' ? input.columns : (columnOf(input) ?? [])))
      .concat(columns.filter((name) => isStandard(name) && !isResponse(name) && !isBaseline(name))),
  );
  for (const input of Object.values(roles)) inputs.delete(columnOf(input) as string);
  const calls = metrics
    .filter((metric) => metric.kind === 'computed' && /^(tool|trajectory)_/.test(metric.metric))
    .flatMap((metric) => Object.values(metric.inputs));
  return { ...roles, inputs: [...inputs], calls };
}
