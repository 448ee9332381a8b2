import type { Keys } from '../../../files/schemas.js';
import { findVariables } from '../sdk.js';
import {
  argument,
  calledName,
  dataOf,
  textOf,
  unreadable,
  type Call,
  type Text,
  type Value,
} from '../syntax/values.js';
import { classOf, dataArguments, required } from './reading.js';
import { bodyOf, segmentsOf } from './template.js';

export interface PythonCandidate {
  name: string;
  keys: Keys;
  body: string;
  variables: string[];
}

/** A dict, or a config object that is made from keywords. */
function settingsOf(value: Value | undefined): Record<string, unknown> {
  if (!value) return {};
  if (value.kind === 'call' && calledName(value)?.endsWith('Config')) {
    return dataArguments(value, [...value.keywords.keys()]);
  }
  return dataOf(value, "The model's settings") as Record<string, unknown>;
}

function modelKeys(name: Value, settings: Record<string, unknown> = {}): Keys {
  const { system_instruction, ...config } = settings;
  return {
    model: `vertex/${textOf(name, 'The model').text}`,
    system_instruction: system_instruction as string | undefined,
    generation_config: Object.keys(config).length > 0 ? config : undefined,
  };
}

/** The call in `def model(prompt): return client.models.generate_content(contents=prompt, …).text`. */
function generationIn(model: Value): Call | undefined {
  const returns = model.kind === 'function' ? model.returns : undefined;
  const call = returns?.kind === 'member' && returns.name === 'text' ? returns.of : undefined;
  if (call?.kind !== 'call' || calledName(call) !== 'generate_content') return undefined;
  const contents = argument(call, 'contents');
  return contents?.kind === 'unknown' && contents.why.endsWith('a parameter') ? call : undefined;
}

function readModel(model: Value): Keys {
  if (model.kind === 'text') return modelKeys(model);
  const generation = generationIn(model);
  if (generation) {
    return modelKeys(required(generation, 'model'), settingsOf(argument(generation, 'config')));
  }
  const name =
    model.kind === 'call' &&
    calledName(model) === 'GenerativeModel' &&
    argument(model, 'model_name', 0);
  if (!name) throw unreadable(model, 'What the model answers', "a model's name");
  const system = argument(model, 'system_instruction');
  return modelKeys(name, {
    ...settingsOf(argument(model, 'generation_config')),
    system_instruction: system && [dataOf(system, '`system_instruction`')].flat().join('\n'),
  });
}

export function promptOf(evaluate: Call): Text | undefined {
  const value = argument(evaluate, 'prompt_template');
  const isWrapped = value?.kind === 'call' && classOf(value) === 'PromptTemplate';
  const text = isWrapped ? argument(value, 'template', 0) : value;
  return text && textOf(text, '`prompt_template`');
}

export function readCandidate(
  model: Value,
  prompt: Text | undefined,
  role: string,
): PythonCandidate {
  const text = prompt?.text ?? '{prompt}';
  const named = model.kind === 'function' ? model.variable : prompt?.variable?.toLowerCase();
  return {
    name: (role === 'baseline' ? undefined : named) ?? role,
    keys: readModel(model),
    body: bodyOf(segmentsOf(text), prompt ?? model),
    variables: findVariables(text).map(({ name }) => name),
  };
}
