import { Source } from '../../../files/source.js';
import type { JudgeMetric, PromptCandidate } from '../../../run/plan.js';
import { findVariables } from '../sdk.js';
import { blockString, type Code } from '../syntax/code.js';
import type { Program } from './program.js';

type Owner = JudgeMetric | PromptCandidate;

/** The SDK would fill such text from a column, and has no way to say otherwise. */
export function refuseLiteralVariables(program: Program, owner: Owner): void {
  const source = new Source(owner.file ?? '', owner.source ?? '');
  const texts = owner.template.filter((segment) => typeof segment === 'string');
  for (const name of new Set(texts.flatMap(findVariables).map((variable) => variable.name))) {
    // In a body the text is escaped; in the guided form's keys it stands as it is.
    const escaped = new RegExp(String.raw`(?<=\\\{{0,2})\{${name}\}`).exec(source.text);
    const start = escaped?.index ?? source.text.indexOf(`{${name}}`);
    program.problems.push({
      code: 'literal-placeholder',
      severity: 'error',
      message:
        `The Vertex AI SDK would read the text {${name}} as a placeholder, and has no escape ` +
        `for it. Write it another way, such as [${name}].`,
      file: owner.file,
      range: start < 0 ? undefined : source.range({ start, end: start + name.length + 2 }),
    });
  }
}

/** Defines the template as a constant, given the SDK's variable for each placeholder. */
export function templateConstant(
  program: Program,
  owner: Owner,
  variableOf: (placeholder: string) => string,
): Code {
  const text = owner.template
    .map((segment) => (typeof segment === 'string' ? segment : `{${variableOf(segment.name)}}`))
    .join('');
  const suffix = owner.kind === 'prompt' ? 'PROMPT' : 'TEMPLATE';
  const wanted = `${owner.name.toUpperCase()}_${suffix}`;
  return program.define(wanted, (name) => `${name} = ${blockString(text)}`);
}
