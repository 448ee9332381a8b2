// A metric or a candidate as a run used it, in words. Pages import this file.
import { conditionLabel, scaleLabel } from '../report/format.js';
import type { Candidate, Input, Metric } from '../run/plan.js';

export type Definition = Metric | Candidate;

/** A column by its path, and a generated text by its role. */
export const inputLabel = (input: Input): string =>
  input.from === 'dataset' ? input.path.join('.') : input.from;

/** The template with its placeholders in braces, or else the user's code. */
export function definitionText(definition: Definition): string {
  if (!('template' in definition)) return definition.source ?? '';
  return definition.template
    .map((part) => (typeof part === 'string' ? part : `{${part.name}}`))
    .join('');
}

/** Everything but the template that decides what it answers, by the keys of its file. */
export function settingsOf(definition: Definition): Map<string, string> {
  const settings = {
    ...(definition.kind === 'computed' && { metric: definition.metric, ...definition.options }),
    ...('model' in definition && { model: definition.model, tools: definition.tools }),
    ...('judge' in definition && {
      judge: definition.judge,
      sampling_count: definition.samplingCount,
    }),
    ...(definition.kind === 'pairwise' && { flip_enabled: definition.flipEnabled }),
    ...('template' in definition && {
      system_instruction: definition.systemInstruction,
      ...definition.generationConfig,
    }),
    ...('best' in definition &&
      definition.kind !== 'pairwise' && {
        scale: definition.scale && scaleLabel(definition.scale),
        best: definition.best,
        pass: definition.pass && conditionLabel(definition.pass),
      }),
  };
  return new Map(
    Object.entries(settings)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}

/** The columns that it read under another name. */
export const mappingOf = ({ inputs }: Definition): Map<string, string> =>
  new Map(
    Object.entries(inputs).flatMap(([name, input]) =>
      input.from === 'dataset' && inputLabel(input) !== name ? [[name, inputLabel(input)]] : [],
    ),
  );
