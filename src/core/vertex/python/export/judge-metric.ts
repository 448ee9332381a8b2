import { isDeepStrictEqual } from 'node:util';
import { DefinitionFile } from '../../../files/definition-file.js';
import type { Keys } from '../../../files/schemas.js';
import { conditionLabel } from '../../../report/format.js';
import { writtenScale } from '../../../run/grading.js';
import type { JudgeMetric, Scale } from '../../../run/plan.js';
import { guidedInputs } from '../../../template/guided.js';
import { swapsSides, variablesOf } from '../../template.js';
import { DEFAULT_SAMPLING_COUNT, stepKey } from '../sdk.js';
import { call, keptComments, type Code } from '../syntax/code.js';
import { judgeModel } from './models.js';
import type { Program } from './program.js';
import type { TaskMetric } from './task.js';
import { refuseLiteralVariables, templateConstant } from './templates.js';

/** Nothing where the rubric's grades say it already. */
function scaleToKeep(scale: Scale | undefined, rubric: object | undefined) {
  const grades = new Set(Object.keys(rubric ?? {}).map(Number));
  const isSaid = scale?.kind === 'list' && isDeepStrictEqual(grades, new Set(scale.values));
  return scale && !isSaid ? writtenScale(scale) : undefined;
}

function guidedTemplate(
  program: Program,
  keys: Keys,
  className: string,
  variables: string[],
): Code {
  program.note(
    'The SDK lays out criteria and a rubric in its own way, sorted by key, and has its own ' +
      'default instruction and steps.',
  );
  const grades = Object.entries(keys.rating_rubric ?? {});
  const steps = keys.evaluation_steps;
  return call(program.use(`${className}PromptTemplate`), {
    instruction: keys.instruction,
    metric_definition: keys.metric_definition,
    criteria: keys.criteria,
    rating_rubric: new Map(grades.sort(([a], [b]) => Number(a) - Number(b) || 0)),
    evaluation_steps: Array.isArray(steps)
      ? new Map(steps.map((step, index) => [stepKey(index), step]))
      : steps,
    few_shot_examples: keys.few_shot_examples,
    input_variables: variables.length > 0 ? variables : undefined,
  });
}

function noteDifferences(program: Program, metric: JudgeMetric): void {
  const { name, kind, scale, best, generationConfig } = metric;
  program.note('The service asks for verdicts and combines samples by rules of its own.');
  if (kind === 'pairwise') program.note("The SDK's win rates count failed rows in the total.");
  else if (scale) program.note('The SDK does not check that a score is on the scale.');
  if (typeof best === 'number') {
    program.note(`The SDK gives the plain mean of ${name}, not the distance from ${best}.`);
  }
  if (scale?.kind === 'words') {
    program.warn(`The service returns numbers only: make ${name} ask for one.`, metric.file);
  }
  if (Object.keys(generationConfig).length > 0) {
    program.note(`The generation_config of ${name} has no effect.`);
  }
}

export function judgeMetric(
  program: Program,
  metric: JudgeMetric,
  { generates, defaultJudge }: { generates: boolean; defaultJudge?: string },
): TaskMetric {
  const { keys, body } = new DefinitionFile(metric.file ?? '', metric.source ?? '', 'metric');
  const variables = variablesOf(metric, generates);
  const variableOf = (placeholder: string) => variables.get(placeholder) ?? placeholder;
  const pairwise = metric.kind === 'pairwise' ? metric : undefined;
  const className = pairwise ? 'PairwiseMetric' : 'PointwiseMetric';
  refuseLiteralVariables(program, metric);
  noteDifferences(program, metric);

  const swaps = swapsSides(metric);
  if (swaps) program.note(`In ${metric.name} the responses change places: A must be the baseline.`);
  // The SDK's guided form always ends in `{response}`.
  const isGuided = !body && variableOf('response') === 'response';
  const template = isGuided
    ? guidedTemplate(
        program,
        keys,
        className,
        guidedInputs({ ...keys, kind: metric.kind }).map(variableOf),
      )
    : templateConstant(program, metric, variableOf);

  const renamed = [...variables].filter(([placeholder, variable]) => placeholder !== variable);
  const { judge, samplingCount, generationConfig } = metric;
  const comments = keptComments({
    description: keys.description,
    kind: keys.kind === 'pointwise' ? keys.kind : undefined,
    scale: pairwise ? undefined : scaleToKeep(metric.scale, isGuided ? keys.rating_rubric : {}),
    best: metric.best === 'high' ? undefined : metric.best,
    pass: metric.pass && conditionLabel(metric.pass),
    judge: judge && !judge.startsWith('vertex/') ? judge : undefined,
    generation_config: Object.keys(generationConfig).length > 0 ? generationConfig : undefined,
    pair: keys.pair,
    placeholders:
      renamed.length > 0 ? Object.fromEntries(renamed.map(([a, b]) => [b, a])) : undefined,
    candidate_first: swaps || undefined,
  });
  const config = call(program.use('AutoraterConfig'), {
    autorater_model: judgeModel(program, judge, defaultJudge),
    sampling_count:
      samplingCount === DEFAULT_SAMPLING_COUNT && !keys.sampling_count ? undefined : samplingCount,
    flip_enabled: pairwise?.flipEnabled,
  });
  const { text } = call(
    program.use(className),
    {
      metric: metric.name,
      metric_prompt_template: template,
      system_instruction: metric.systemInstruction,
      autorater_config: config,
    },
    comments,
  );
  return {
    code: program.define(metric.name, (name) => `${name} = ${text}`),
    name: metric.name,
    columns: new Map([...variables].map(([name, variable]) => [variable, metric.inputs[name]!])),
    samples: samplingCount,
  };
}
