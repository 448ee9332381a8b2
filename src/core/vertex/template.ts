// Templates as Vertex AI takes them: `{name}` variables, with no escape.
import { isDeepStrictEqual } from 'node:util';
import { Source } from '../files/source.js';
import { showsBaselineFirst } from '../judge/request.js';
import { isGoogle, parseModel } from '../models/names.js';
import type { Problem } from '../problem.js';
import type { Input, JudgeMetric, PromptCandidate } from '../run/plan.js';
import { BASELINE } from '../template/names.js';
import { findVariables, isVariable } from './python/sdk.js';
import { Names } from './python/syntax/code.js';

export type Owner = JudgeMetric | PromptCandidate;

/** The model's name on Vertex AI, if it has one. */
export function googleModel(name: string): string | undefined {
  const { provider = '', model = '' } = parseModel(name) ?? {};
  return isGoogle(provider) && /^[\w.@/-]+$/.test(model) ? model : undefined;
}

/** Vertex AI would fill such text from a column, and has no way to say otherwise. */
export function literalVariables(owner: Owner): Problem[] {
  const source = new Source(owner.file ?? '', owner.source ?? '');
  const texts = owner.template.filter((segment) => typeof segment === 'string');
  const names = new Set(texts.flatMap(findVariables).map((variable) => variable.name));
  return [...names].map((name) => {
    // In a body the text is escaped; in the guided form's keys it stands as it is.
    const escaped = new RegExp(String.raw`(?<=\\\{{0,2})\{${name}\}`).exec(source.text);
    const start = escaped?.index ?? source.text.indexOf(`{${name}}`);
    return {
      code: 'literal-placeholder',
      severity: 'error',
      message:
        `Vertex AI would read the text {${name}} as a placeholder, and has no escape ` +
        `for it. Write it another way, such as [${name}].`,
      file: owner.file,
      range: start < 0 ? undefined : source.range({ start, end: start + name.length + 2 }),
    };
  });
}

/** The variable that Vertex AI insists on for this placeholder, if there is one. */
function fixedVariable(metric: JudgeMetric, name: string): string | undefined {
  const input = metric.inputs[name] as Input;
  if (metric.kind === 'pairwise') {
    const { baseline, candidate } = metric.pair;
    if (name === baseline) return BASELINE;
    if (name === candidate || isDeepStrictEqual(input, metric.inputs[candidate])) return 'response';
    if (isDeepStrictEqual(input, metric.inputs[baseline])) return BASELINE;
  }
  const isWhole = 'path' in input && input.path.length === 0;
  return isWhole && (input.from === 'response' || input.from === 'prompt') ? input.from : undefined;
}

/** By placeholder. */
export function variablesOf(metric: JudgeMetric, generates = false): Map<string, string> {
  const placeholders = Object.keys(metric.inputs);
  const reserved = [
    ...(metric.kind === 'pairwise' ? [BASELINE, 'response'] : []),
    ...(generates ? ['prompt', 'response'] : []),
  ];
  const names = new Names([...reserved, ...placeholders]);
  const free = (name: string) => {
    if (reserved.includes(name)) return names.take(`row_${name}`);
    return isVariable(name) ? name : names.take(name);
  };
  return new Map(placeholders.map((name) => [name, fixedVariable(metric, name) ?? free(name)]));
}

/** The service takes A for the baseline wherever it stands, and would report the loser as the winner. */
export const swapsSides = (owner: Owner): boolean =>
  owner.kind === 'pairwise' && !showsBaselineFirst(owner, false);

export const OTHER_SIDE = new Map([
  [BASELINE, 'response'],
  ['response', BASELINE],
]);

/** The template's text, given each placeholder's variable. A pair's baseline comes first. */
export function templateText(owner: Owner, variableOf: (placeholder: string) => string): string {
  const swaps = swapsSides(owner);
  const shown = (variable: string) => (swaps && OTHER_SIDE.get(variable)) || variable;
  return owner.template
    .map((part) => (typeof part === 'string' ? part : `{${shown(variableOf(part.name))}}`))
    .join('');
}
