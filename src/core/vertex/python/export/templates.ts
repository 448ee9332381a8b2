import { literalVariables, templateText, type Owner } from '../../template.js';
import { blockString, type Code } from '../syntax/code.js';
import type { Program } from './program.js';

export function refuseLiteralVariables(program: Program, owner: Owner): void {
  program.problems.push(...literalVariables(owner));
}

/** Defines the template as a constant, given the SDK's variable for each placeholder. */
export function templateConstant(
  program: Program,
  owner: Owner,
  variableOf: (placeholder: string) => string,
): Code {
  const text = templateText(owner, variableOf);
  const suffix = owner.kind === 'prompt' ? 'PROMPT' : 'TEMPLATE';
  const wanted = `${owner.name.toUpperCase()}_${suffix}`;
  return program.define(wanted, (name) => `${name} = ${blockString(text)}`);
}
