import type { Problem } from '../../problem.js';
import type { Candidate } from '../../run/plan.js';
import { isResponse } from '../../template/names.js';
import { Binder } from './binder.js';
import { overlayForCode } from './metric.js';
import { checkModel, generationConfig } from './model.js';
import { checkSystemInstruction, checkTemplate } from './template.js';
import { reportWhereNamed, type Checked, type Checking } from './checking.js';
import {
  layerOf,
  layerWith,
  placeOf,
  valueIn,
  type Layer,
  type LoadedCandidate,
} from '../evaluation.js';

function binderFor(layers: Layer[], { profile, forRun }: Checking, home?: Layer): Binder {
  return new Binder(profile, layers, new Map(), forRun, home);
}

/** No model could supply what a candidate itself reads. */
const asInputProblem = (problem: Problem): Problem =>
  problem.code === 'no-responses' ? { ...problem, code: 'unknown-column' } : problem;

export function checkCandidate(candidate: LoadedCandidate, checking: Checking): Checked<Candidate> {
  const { flags, top, workspace } = checking.evaluation;
  const { name, entry } = candidate;
  if (candidate.kind === 'code') {
    // The dataset's old responses play no part, so a mapping for them may lead nowhere.
    const layers = [flags, entry, ...top].map((layer) => {
      const kept = Object.entries(layer.keys.column_mapping ?? {}).filter(
        ([key]) => !isResponse(key),
      );
      return { ...layer, keys: { column_mapping: Object.fromEntries(kept) } };
    });
    const binder = binderFor(layers, checking);
    const { file, source } = candidate;
    const value = { kind: 'code', name, file, source, inputs: overlayForCode(binder) } as const;
    return { value, binder, uses: [], problems: binder.problems };
  }

  const { definition: file } = candidate;
  const own = [flags, entry, layerOf(file)];
  const binder = binderFor([...own, ...top], checking, layerOf(file));
  const { problems } = binder;
  const { segments, uses, tokens } = checkTemplate(file, binder);
  const inputs = binder.bind(uses);
  checkSystemInstruction(file, binder);
  if (uses.length === 0 && problems.length === 0) {
    const message =
      'This template has no placeholder, so every row would get the same prompt. Add one, such as {prompt}.';
    problems.push({
      code: 'no-placeholders',
      severity: file.body ? 'warning' : 'error',
      message,
      ...file.firstLine,
    });
  }
  // `--model` changes what is under test, not what it is measured against.
  const naming = candidate === checking.evaluation.baseline ? own.slice(1) : own;
  const model = valueIn(naming, 'model');
  if (model !== undefined) {
    problems.push(
      ...checkModel(model, placeOf(layerWith(naming, 'model') as Layer, 'model'), workspace),
    );
  } else if (!('model' in file.written)) {
    const message =
      'No model is named to answer this prompt. Add `model: provider/model` to the front matter.';
    problems.push({
      code: 'no-model',
      severity: checking.forRun ? 'error' : 'warning',
      message,
      ...file.firstLine,
    });
  }
  const value: Candidate = {
    kind: 'prompt',
    name,
    file: file.file,
    source: file.text,
    inputs,
    template: segments,
    model: model ?? '',
    systemInstruction: valueIn(own, 'system_instruction') || undefined,
    generationConfig: generationConfig(own),
    tools: file.keys.tools,
  };

  return {
    value,
    binder,
    uses,
    tokens,
    definition: file,
    problems: reportWhereNamed(problems.map(asInputProblem), candidate, file),
  };
}

/** A model that is sent each row's prompt, after the turns that led to it. */
export function checkBareModel(model: string, checking: Checking): Checked<Candidate> {
  const { flags, top, root, workspace } = checking.evaluation;
  const binder = binderFor([flags, ...(root ? [layerOf(root)] : []), ...top], checking);
  const names = binder.scope.bind('history')?.input ? ['history', 'prompt'] : ['prompt'];
  const uses = names.map((name) => ({ name, at: {} }));
  const inputs = binder.bind(uses);
  const template = names.flatMap((name) => ['\n', { name }]).slice(1);
  const value: Candidate = {
    kind: 'prompt',
    name: model,
    inputs,
    template,
    model,
    generationConfig: {},
  };
  return {
    value,
    binder,
    uses,
    problems: [...binder.problems, ...checkModel(model, {}, workspace)],
  };
}
