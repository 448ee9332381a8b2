import type { Candidate, Input, Segment } from '../../run/plan.js';
import { BASELINE, isResponse, RESPONSE_ALIASES } from '../../template/names.js';
import { Scope } from '../../template/scope.js';
import { errorAt, layerWith, placeOf, valueOf, type CandidateEntry } from '../evaluation.js';
import { Binder } from './binder.js';
import { checkBody } from './body.js';
import { checkModel, requireTrust, type CheckContext } from './context.js';
import type { Supply } from './metric.js';

/** The dataset's own prompt, after the turns that led to it. */
function datasetTemplate({ at }: CandidateEntry, binder: Binder): Segment[] {
  binder.bind('prompt', { at, neededBy: 'Generating responses' });
  binder.offer('history');
  return 'history' in binder.inputs
    ? [{ name: 'history' }, '\n', { name: 'prompt' }]
    : [{ name: 'prompt' }];
}

export function checkCandidate(entry: CandidateEntry, context: CheckContext): Candidate {
  const { name, layers, at } = entry;
  const { profile, problems } = context;
  const binder = new Binder(profile, layers, problems);
  if (entry.kind === 'code') {
    requireTrust(at, 'run its code', context);
    for (const input of binder.scope.mapping.keys()) binder.offer(input);
    return { kind: 'code', name, inputs: binder.inputs, file: entry.path, source: entry.source };
  }

  const file = entry.kind === 'prompt' ? entry.file : undefined;
  const template = file ? checkBody(file, binder).segments : datasetTemplate(entry, binder);
  if (file && template.every((segment) => typeof segment === 'string')) {
    const message = 'The template has no placeholder, so every row would send the same prompt.';
    const severity = template.length > 0 ? 'warning' : 'error';
    problems.push(errorAt(file.firstLine, 'no-placeholder', message, { severity }));
  }
  const model = valueOf(layers, 'model') ?? '';
  if (model) checkModel(model, placeOf(layerWith(layers, 'model'), 'model'), at, context);
  else {
    const message = `${name} names no model. Add one, such as "model: gemini/gemini-3.8-flash".`;
    problems.push(
      errorAt(file?.firstLine ?? at, 'no-model', message, {
        severity: context.forRun ? 'error' : 'warning',
      }),
    );
  }
  return {
    kind: 'prompt',
    name,
    inputs: binder.inputs,
    file: file?.file,
    source: file?.text,
    template,
    model,
    systemInstruction: valueOf(layers, 'system_instruction'),
    generationConfig: valueOf(layers, 'generation_config') ?? {},
    tools: file?.keys.tools,
  };
}

/** The columns that the prompts read; for code, whatever the row holds that is not an answer. */
function inputColumns(candidates: Candidate[], { profile }: CheckContext): string[] {
  const inputs = candidates.flatMap((it) => (it.kind === 'prompt' ? Object.values(it.inputs) : []));
  const read = inputs.flatMap((input) => (input.from === 'dataset' ? input.path.slice(0, 1) : []));
  if (read.length > 0) return [...new Set(read)];
  const isAnswer = (name: string) =>
    isResponse(name) || /^(reference|baseline_|id$)|human_/i.test(name);
  return (profile?.columns ?? []).map(({ name }) => name).filter((name) => !isAnswer(name));
}

export function supplyOf(
  candidate: CandidateEntry | undefined,
  generating: Candidate[],
  context: CheckContext,
): Supply {
  const { baseline } = context.evaluation;
  return (mapping, pairwise) => {
    const supplied = new Map<string, Input>();
    if (baseline) supplied.set(BASELINE, { from: 'baseline', path: [] });
    if (candidate)
      for (const alias of RESPONSE_ALIASES) supplied.set(alias, { from: 'response', path: [] });
    if (generating.length === 0 || mapping.has('prompt')) return supplied;

    // In a pair, either side's wording would favour that side.
    if (candidate?.kind === 'prompt' && !pairwise)
      supplied.set('prompt', { from: 'prompt', path: [] });
    else if (!new Scope(context.profile).bind('prompt')) {
      supplied.set('prompt', { from: 'columns', columns: inputColumns(generating, context) });
    }
    return supplied;
  };
}
