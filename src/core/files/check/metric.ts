import type { Input, JudgeMetric, Metric, Segment } from '../../run/plan.js';
import { examplesSection } from '../../template/guided.js';
import { BASELINE, STANDARD_COLUMNS } from '../../template/names.js';
import { errorAt, layerWith, placeOf, valueOf, type MetricEntry } from '../evaluation.js';
import { Binder, mappingOf, type Use } from './binder.js';
import { checkBody } from './body.js';
import { checkModel, requireTrust, type CheckContext } from './context.js';
import { checkGrading, checkStatedScale } from './grading.js';
import { checkGuided, isGuided } from './guided.js';
import { checkSides, labelProblems } from './sides.js';

const DEFAULT_SAMPLING_COUNT = 4;

/** What candidates produce, as a pointwise or a pairwise metric sees it. */
export type Supply = (mapping: Map<string, string>, pairwise: boolean) => Map<string, Input>;

type JudgeEntry = MetricEntry & { kind: 'judge' };

/** A name that a metric needs, shown where the metric is named. */
function whereNamed(entry: MetricEntry, { evaluation: { main } }: CheckContext): Use {
  return { at: entry.at, neededBy: entry.name, mapIn: main && { file: main, path: [] } };
}

function freeForm(entry: JudgeEntry, binder: Binder) {
  const { file } = entry;
  const { problems, scope } = binder;
  const { segments, placeholders } = checkBody(file, binder);
  const hasMistakes = problems.some((it) => it.file === file.file && it.severity === 'error');
  if (placeholders.length === 0 && !hasMistakes && file.problems.length === 0) {
    const message =
      'The template has no placeholder, so every row would be judged alike. Add {response}.';
    problems.push(
      errorAt(
        file.locate({
          ...file.layout.body,
          end: file.layout.body.start + file.body.search(/\n|$/),
        }),
        'no-placeholder',
        message,
      ),
    );
  }
  problems.push(...labelProblems(file, placeholders, scope));
  const pair = checkSides(file, placeholders, scope, problems);
  const examples = examplesSection(file.keys.few_shot_examples).trimEnd();
  const template: Segment[] = examples ? [...segments, `\n\n${examples}`] : segments;
  return { template, pair, scale: undefined };
}

function guided(entry: JudgeEntry, binder: Binder, context: CheckContext) {
  const { segments, pairwise, scale } = checkGuided(entry, binder, whereNamed(entry, context));
  return {
    template: segments,
    scale,
    pair: pairwise ? { baseline: BASELINE, candidate: 'response' } : undefined,
  };
}

function judgeMetric(entry: JudgeEntry, supply: Supply, context: CheckContext): JudgeMetric {
  const { name, layers, file, at, predefined } = entry;
  const read = (pairwise: boolean) => {
    const supplied = supply(mappingOf(layers), pairwise);
    // A pair's own names for its sides follow what is generated, as the standard ones do.
    const { baseline = '', candidate = '' } = file.keys.pair ?? {};
    for (const [side, standard] of [
      [baseline, BASELINE],
      [candidate, 'response'],
    ] as const) {
      if (side && supplied.has(standard)) supplied.set(side, supplied.get(standard) as Input);
    }
    const binder = new Binder(
      context.profile,
      [...layers, pairLayer(entry, context)],
      [],
      supplied,
    );
    return {
      binder,
      ...(isGuided(file) ? guided(entry, binder, context) : freeForm(entry, binder)),
    };
  };
  // What `prompt` means depends on the kind, which only the template tells.
  const pointwise = read(false);
  const { binder, template, pair, scale } = pointwise.pair ? read(true) : pointwise;
  const { problems } = context;
  problems.push(...binder.problems);
  for (const layer of layers.slice(1)) {
    if (layer.file === file || layer.path.length > 0)
      new Binder(context.profile, [...layers], problems, binder.scope.supplied).checkMappings(
        layer,
        at,
      );
  }

  const judge = valueOf(layers, 'judge') ?? '';
  if (judge) checkModel(judge, placeOf(layerWith(layers, 'judge'), 'judge'), at, context);
  else if (context.forRun) {
    requireTrust(at, 'call a model', context);
    problems.push(errorAt(at, 'no-judge', `No judge is named for ${name}.`));
  }
  const samplingCount = valueOf(layers, 'sampling_count') ?? DEFAULT_SAMPLING_COUNT;
  const common = {
    name,
    inputs: binder.inputs,
    file: predefined ? undefined : file.file,
    source: file.text,
    template,
    judge,
    systemInstruction: valueOf(layers, 'system_instruction'),
    generationConfig: valueOf(layers, 'generation_config') ?? {},
  };
  if (!pair) {
    const grading = checkGrading(layers, { scale, best: 'high' }, at, problems);
    const isUnmarkedPair = binder.problems.some(({ code }) => code === 'pair-unnamed');
    if (!isGuided(file) && !isUnmarkedPair) problems.push(...checkStatedScale(file, grading.scale));
    return { kind: 'pointwise', ...common, samplingCount, ...grading };
  }
  for (const key of ['scale', 'best', 'pass'] as const) {
    const place = placeOf(layerWith(layers, key), key);
    if (place)
      problems.push(
        errorAt(
          place,
          'not-for-pairwise',
          `A pairwise metric chooses a side, so it has no "${key}".`,
        ),
      );
  }
  const flipEnabled = valueOf(layers, 'flip_enabled') ?? true;
  const evenCount = samplingCount + (flipEnabled ? samplingCount % 2 : 0);
  return { kind: 'pairwise', ...common, samplingCount: evenCount, best: 'high', pair, flipEnabled };
}

/** The sides of a `pair` read the standard columns when the dataset has none of their names. */
function pairLayer({ file }: JudgeEntry, { profile }: CheckContext) {
  const binder = new Binder(profile, [], []);
  const { baseline, candidate } = file.keys.pair ?? {};
  const sides =
    baseline && candidate
      ? ([
          [baseline, BASELINE],
          [candidate, 'response'],
        ] as const)
      : [];
  const standIns = sides.filter(
    ([side, standard]) => !binder.scope.bind(side) && binder.scope.bind(standard),
  );
  return { keys: { column_mapping: Object.fromEntries(standIns) }, path: [] };
}

export function checkMetric(entry: MetricEntry, supply: Supply, context: CheckContext): Metric {
  if (entry.kind === 'judge') return judgeMetric(entry, supply, context);
  const { name, layers, at } = entry;
  const { profile, problems } = context;
  const binder = new Binder(profile, layers, problems, supply(mappingOf(layers), false));
  const own = layers.find(({ path }) => path.length > 0);
  if (own) binder.checkMappings(own, at);

  if (entry.kind === 'code') {
    requireTrust(at, 'run its code', context);
    const { mapping, supplied } = binder.scope;
    for (const input of [...STANDARD_COLUMNS, ...mapping.keys(), ...supplied.keys()])
      binder.offer(input);
    const grading = checkGrading(layers, { best: 'high' }, at, problems);
    return {
      kind: 'code',
      name,
      inputs: binder.inputs,
      file: entry.path,
      source: entry.source,
      ...grading,
    };
  }
  const { builtin, options } = entry;
  for (const input of builtin.inputs(options)) binder.bind(input, whereNamed(entry, context));
  if (builtin.kind === 'remote') checkModel(builtin.model(options), own && at, at, context);
  const grading = checkGrading(layers, builtin, at, problems);
  return {
    kind: 'computed',
    name,
    inputs: binder.inputs,
    metric: builtin.name,
    options,
    ...grading,
  };
}
