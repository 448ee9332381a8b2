import type { Inputs, Metric } from '../../run/plan.js';
import { STANDARD_COLUMNS } from '../../template/names.js';
import { Binder } from './binder.js';
import { checkJudge } from './judge.js';
import { checkModel } from './model.js';
import { checkGrading, givenScale } from './scale.js';
import type { Checked, Checking, Responders } from './checking.js';
import { placeOf, type LoadedMetric } from '../evaluation.js';
import { suppliedInputs } from './supplied.js';

/** The user's code gets the whole row, with every name that means something else laid over it. */
export function overlayForCode(binder: Binder): Inputs {
  const { scope } = binder;
  const names = new Set([...scope.supplied.keys(), ...scope.mapping.keys(), ...STANDARD_COLUMNS]);
  const overlay = [...names].flatMap((name) => {
    const { input, mappedBy } = scope.bind(name) ?? {};
    if (mappedBy !== undefined) {
      binder.usedKeys.add(mappedBy);
      binder.checkMapping(mappedBy);
    }
    const isItself = input?.from === 'dataset' && input.path.join('.') === name;
    return input && !isItself ? [[name, input] as const] : [];
  });
  return Object.fromEntries(overlay);
}

export function checkMetric(
  metric: LoadedMetric,
  responders: Responders,
  checking: Checking,
): Checked<Metric> {
  if (metric.kind === 'judge') return checkJudge(metric, responders, checking);
  const { flags, top, workspace } = checking.evaluation;
  const { name, entry, namedAt } = metric;
  const layers = [flags, entry, ...top];
  const supplied = suppliedInputs(checking, responders, layers);
  const home = top.find(({ file }) => file === entry.file);
  const binder = new Binder(checking.profile, layers, supplied, checking.forRun, home);
  const { problems } = binder;

  if (metric.kind === 'code') {
    const { file, source } = metric;
    const scale = givenScale([entry]);
    const { best = 'high', pass } = checkGrading([entry], scale, problems);
    const inputs = overlayForCode(binder);
    const value = { kind: 'code', name, file, source, inputs, scale, best, pass } as const;
    return { value, binder, uses: [], problems };
  }

  const { builtin, options } = metric;
  const { scale, best } = builtin;
  const uses = builtin.inputs(options).map((input) => ({ name: input, at: namedAt ?? {} }));
  const inputs = binder.bind(uses);
  for (const problem of problems) {
    if (problem.code !== 'unknown-mapped-column') problem.message = `${name}: ${problem.message}`;
  }
  if (builtin.kind === 'remote') {
    problems.push(...checkModel(builtin.model(options), placeOf(entry, 'model'), workspace));
  }
  const { pass } = checkGrading([entry], scale, problems);
  const value = {
    kind: 'computed',
    name,
    metric: builtin.name,
    options,
    inputs,
    scale,
    best,
    pass,
  } as const;
  return { value, binder, uses, problems };
}
