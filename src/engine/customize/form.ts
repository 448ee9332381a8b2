// Between the form's fields and the keys of a guided metric file.
import type { Entry, Form } from '../../../webview/customize/messages.js';
import { isFileName } from '../../core/files/kinds.js';
import type { Keys } from '../../core/files/schemas.js';

const isPlainList = (steps: Keys['evaluation_steps']): steps is string[] =>
  Array.isArray(steps) && steps.every((step) => !step.trim().includes('\n'));

export function formOf(name: string, keys: Keys): Form {
  const { kind = 'pointwise', criteria = {}, rating_rubric = {}, input_variables = [] } = keys;
  const { description = '', instruction = '', metric_definition = '', best = 'high' } = keys;
  const steps = keys.evaluation_steps;
  const others = {
    ...keys,
    // The copy takes the name of its own file.
    name: undefined,
    evaluation_steps: isPlainList(steps) ? undefined : steps,
  };
  return {
    name,
    kind,
    description,
    criteria: Object.entries(criteria),
    rubric: Object.entries(rating_rubric).sort(([a], [b]) => Number(b) - Number(a) || 0),
    inputs: input_variables.join(', '),
    instruction,
    definition: metric_definition,
    steps: isPlainList(steps) ? steps.map((step) => step.trim()).join('\n') : '',
    best: String(best),
    pass: keys.pass ?? '',
    others,
  };
}

const given = (text: string) => text.trim() || undefined;

function listOf(text: string, separator: string): string[] | undefined {
  const items = text.split(separator).flatMap((item) => given(item) ?? []);
  return items.length > 0 ? items : undefined;
}

export const inputsOf = (form: Form): string[] => listOf(form.inputs, ',') ?? [];

const filled = (entries: Entry[]) =>
  entries.map(([key, text]): Entry => [key.trim(), text.trim()]).filter((entry) => entry.join(''));

/** The keys that the prompt is made from. */
export function wordingOf(form: Form) {
  return {
    input_variables: listOf(form.inputs, ','),
    instruction: given(form.instruction),
    metric_definition: given(form.definition),
    // Maps, since an object would put numeric keys in its own order.
    criteria: new Map(filled(form.criteria)),
    rating_rubric: new Map(filled(form.rubric)),
    evaluation_steps: listOf(form.steps, '\n') ?? form.others.evaluation_steps,
    few_shot_examples: form.others.few_shot_examples,
  };
}

export function keysOf(form: Form): Record<string, unknown> {
  const isPointwise = form.kind === 'pointwise';
  const best = form.best === 'low' ? 'low' : Number(form.best);
  const fields = {
    description: given(form.description),
    kind: isPointwise ? undefined : form.kind,
    best: isPointwise && form.best !== 'high' ? best : undefined,
    pass: isPointwise ? given(form.pass) : undefined,
    ...wordingOf(form),
  };
  const others = Object.entries(form.others).filter(([key]) => !(key in fields));
  return { ...Object.fromEntries(others), ...fields };
}

function entryErrors(entries: Entry[], noun: string, keyNoun: string): string[] {
  const all = filled(entries);
  if (all.length === 0) return [`Add a ${noun}.`];
  return all.flatMap(([key, text], index) => {
    if (!key) return `The ${noun} "${text.slice(0, 40)}" needs ${keyNoun}.`;
    if (!text) return `Describe the ${noun} "${key}".`;
    const isRepeated = all.findIndex(([other]) => other === key) < index;
    return isRepeated ? `The ${noun} "${key}" is there twice.` : [];
  });
}

/** What a file could not hold without losing some of what was typed. The checker finds the rest. */
export function formErrors({ name, criteria, rubric }: Form): string[] {
  return [
    ...(isFileName(name.trim()) ? [] : ['Enter a name that a file can have.']),
    ...entryErrors(criteria, 'criterion', 'a name'),
    ...entryErrors(rubric, 'grade', 'a number'),
  ];
}
