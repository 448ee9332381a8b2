import { errorProblem, isError, type Problem } from '../../problem.js';
import type { Inputs, JudgeMetric } from '../../run/plan.js';
import { examplesSection, guidedTemplate } from '../../template/guided.js';
import { headOf, mayBeResponse } from '../../template/names.js';
import { findTokens } from '../../template/tokens.js';
import { Binder, type Use } from './binder.js';
import { checkModel, generationConfig } from './model.js';
import { checkLooksPointwise, checkPair, isPairwise } from './pair.js';
import { checkGrading, checkStatedScale, givenScale, rubricScale } from './scale.js';
import { checkSystemInstruction, checkTemplate, type CheckedTemplate } from './template.js';
import { reportWhereNamed, type Checked, type Checking, type Responders } from './checking.js';
import type { DefinitionFile } from '../definition-file.js';
import {
  layerOf,
  layerWith,
  placeOf,
  valueIn,
  type Layer,
  type LoadedMetric,
} from '../evaluation.js';
import { suppliedInputs } from './supplied.js';

const DEFAULT_SAMPLING_COUNT = 4;
const REQUIRED_GUIDED_KEYS = ['criteria', 'rating_rubric'];
const GUIDED_KEYS = [
  ...REQUIRED_GUIDED_KEYS,
  'instruction',
  'metric_definition',
  'evaluation_steps',
  'input_variables',
];
const HUMAN_LABEL = /(?:^|\/)human[_ -]?(?:rating|label|score|(?:pairwise_)?choice|preference)$/i;

function checkGuided(file: DefinitionFile, problems: Problem[]): CheckedTemplate {
  const { keys, written } = file;
  for (const key of REQUIRED_GUIDED_KEYS) {
    if (key in written && (written[key] === null || Object.keys(written[key] as object).length > 0))
      continue;
    problems.push(
      errorProblem(
        'incomplete-guide',
        `A metric with no template needs "${key}".`,
        file.keyAt([key]),
      ),
    );
  }
  const segments = guidedTemplate(keys);
  const uses = segments.flatMap((segment): Use | [] => {
    if (typeof segment === 'string') return [];
    const index = keys.input_variables?.indexOf(segment.name) ?? -1;
    const at = index < 0 ? file.keyAt(['criteria']) : file.valueAt(['input_variables', index]);
    return { name: segment.name, at, written: index >= 0 };
  });
  return { segments, tokens: [], uses };
}

function checkFreeForm(file: DefinitionFile, binder: Binder): CheckedTemplate {
  const template = checkTemplate(file, binder);
  const stray = GUIDED_KEYS.find((key) => key in file.written);
  if (stray) {
    const message = `"${stray}" belongs to the guided form, which has no template. Remove the key or the template.`;
    binder.problems.push(errorProblem('guided-with-template', message, file.keyAt([stray])));
  }
  if (template.uses.length === 0 && !binder.problems.some(isError)) {
    const message =
      'This template has no placeholder, so the judge would see nothing of the row. Add one, such as {response}.';
    const { start } = file.layout.body;
    const at = file.body
      ? file.locate({ start, end: start + file.body.search(/\n|$/) })
      : file.firstLine;
    binder.problems.push(errorProblem('no-placeholders', message, at));
  }
  const examples = examplesSection(file.keys.few_shot_examples).trimEnd();
  if (examples) template.segments.push(`\n\n${examples}`);
  return template;
}

function checkWhatIsShown(
  uses: Use[],
  inputs: Inputs,
  { candidate }: Responders,
  pairwise: boolean,
): Problem[] {
  const problems: Problem[] = [];
  const columnOf = ({ name }: Use) => {
    const input = inputs[name];
    return input?.from === 'dataset' ? input.path.join('.') : '';
  };
  for (const use of uses.filter((each) => HUMAN_LABEL.test(columnOf(each)))) {
    const message = `"${columnOf(use)}" is the human label. A judge that sees it will only repeat it.`;
    problems.push({ code: 'reads-human-label', severity: 'warning', message, ...use.at });
  }
  const shows = (use: Use) =>
    candidate
      ? inputs[use.name]?.from === 'response'
      : [...use.name.split('.'), headOf(columnOf(use))].some(mayBeResponse);
  const last = uses.at(-1);
  if (last && !pairwise && !uses.some(shows)) {
    const message = `This template never shows the response${candidate ? ', so it cannot judge what the candidate writes' : ''}. Add {response}.`;
    const severity = candidate ? 'error' : 'warning';
    problems.push({ code: 'response-not-shown', severity, message, ...last.at });
  }
  return problems;
}

function checkJudgeName(layers: Layer[], { evaluation, forRun }: Checking): Problem[] {
  const layer = layerWith(layers, 'judge');
  if (layer)
    return checkModel(layer.keys.judge as string, placeOf(layer, 'judge'), evaluation.workspace);
  const message =
    'No judge is named. Add `judge: provider/model` to the file, or set EVALPAD_JUDGE or GEMINI_API_KEY.';
  return forRun ? [errorProblem('no-judge', message, {})] : [];
}

export function checkJudge(
  metric: LoadedMetric & { kind: 'judge' },
  responders: Responders,
  checking: Checking,
): Checked<JudgeMetric> {
  const { definition: file, predefined, name, entry } = metric;
  const { flags, top, workspace } = checking.evaluation;
  const { judge, samplingCount: sampling_count } = workspace.settings;
  const own = [entry, layerOf(file)];
  const layers: Layer[] = [flags, ...own, ...top, { keys: { judge, sampling_count }, path: [] }];
  const isGuided = !file.body && GUIDED_KEYS.some((key) => key in file.written);

  // What `prompt` means depends on the kind, so the kind is settled before any name is bound.
  const written = findTokens(file.body).filter(({ escaped, wellFormed }) => wellFormed && !escaped);
  const pairwise = isPairwise(
    file,
    written.map((token) => token.name),
  );
  const supplied = suppliedInputs(checking, responders, layers, { pairwise, pair: file.keys.pair });
  const binder = new Binder(checking.profile, layers, supplied, checking.forRun, layerOf(file));
  const { problems } = binder;
  const template = isGuided ? checkGuided(file, problems) : checkFreeForm(file, binder);
  const { uses, tokens, segments } = template;
  const inputs = binder.bind(uses);
  checkSystemInstruction(file, binder);
  problems.push(...checkJudgeName(layers, checking));

  const samplingCount = valueIn(layers, 'sampling_count') ?? DEFAULT_SAMPLING_COUNT;
  const common = {
    name,
    file: predefined ? undefined : file.file,
    source: file.text,
    inputs,
    template: segments,
    judge: valueIn(layers, 'judge') ?? '',
    systemInstruction: valueIn(own, 'system_instruction') || undefined,
    generationConfig: generationConfig(own),
    samplingCount,
    best: 'high' as const,
  };
  let value: JudgeMetric;
  if (pairwise) {
    for (const key of ['scale', 'best', 'pass'] as const) {
      const layer = layerWith(own, key);
      const message = `A pairwise metric picks a response, so it has no "${key}".`;
      if (layer) problems.push(errorProblem('not-for-pairwise', message, placeOf(layer, key)));
    }
    const flipEnabled = valueIn(layers, 'flip_enabled') ?? true;
    const pair = checkPair(file, template, problems);
    const evened = samplingCount + (flipEnabled ? samplingCount % 2 : 0);
    value = { ...common, kind: 'pairwise', pair, flipEnabled, samplingCount: evened };
  } else {
    const given = givenScale(own);
    const scale = isGuided ? rubricScale(file, given, problems) : given;
    const doubts = isGuided ? [] : checkLooksPointwise(file, template, scale);
    const statesScale = !isGuided && doubts.length === 0 && (given || !('scale' in file.written));
    problems.push(...doubts, ...(statesScale ? checkStatedScale(file, scale) : []));
    const { best = 'high', pass } = checkGrading(own, scale, problems);
    value = { ...common, kind: 'pointwise', scale, best, pass };
  }
  // A mistyped name is likely the response, and is reported already.
  if (
    !problems.some(({ severity, code }) =>
      severity === 'error' ? code !== 'no-judge' : code === 'unknown-column',
    )
  ) {
    problems.push(...checkWhatIsShown(uses, inputs, responders, pairwise));
  }

  return {
    value,
    binder,
    uses,
    tokens,
    definition: file,
    problems: reportWhereNamed(problems, metric, file, predefined),
  };
}
