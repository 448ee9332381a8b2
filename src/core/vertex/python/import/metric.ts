import { predefinedText } from '../../../../catalog/catalog.js';
import { DefinitionFile } from '../../../files/definition-file.js';
import type { Keys } from '../../../files/schemas.js';
import { isGoogle, parseModel } from '../../../models/names.js';
import type { Segment } from '../../../run/plan.js';
import { guidedTemplate } from '../../../template/guided.js';
import { BASELINE } from '../../../template/names.js';
import { twinNames } from '../../../template/sides.js';
import { isName } from '../../../template/tokens.js';
import { OTHER_SIDE } from '../../template.js';
import { findVariables, stepKey } from '../sdk.js';
import {
  argument,
  entriesOf,
  itemsOf,
  textOf,
  Unreadable,
  type Call,
  type Text,
  type Value,
} from '../syntax/values.js';
import {
  classOf,
  Findings,
  keptKeys,
  readJudging,
  required,
  sdkName,
  type Judging,
} from './reading.js';
import { bodyOf, segmentsOf } from './template.js';

const KEPT_KEYS =
  'description kind scale best pass judge generation_config pair placeholders candidate_first';

export const OWN_WORDING =
  "Evalpad has its own wording of this metric, so scores can differ from Google's.";

/** A PointwiseMetric or PairwiseMetric, or a guided template that no metric uses. */
export class PythonMetric {
  readonly findings = new Findings();
  readonly name: string;
  readonly isPairwise: boolean;
  /** Without its dataset, columns and judge, which depend on the task too. */
  keys: Keys = {};
  body = '';
  judging?: Judging;
  /** The strings in which the SDK fills `{name}`, and the items of `input_variables`. */
  readonly templates: Text[] = [];
  readonly inputVariables: Text[] = [];
  /** The placeholder of each variable that it reads. */
  readonly placeholders = new Map<string, string>();

  constructor(readonly call: Call) {
    const name = call.keywords.get('metric');
    const given = name?.kind === 'text' ? name.text.replace(/[/\n]/g, '_') : '';
    this.name = given || (call.variable ?? 'metric');
    this.isPairwise = classOf(call)!.startsWith('Pairwise');
    this.findings.attempt(() => this.read());
  }

  private read(): void {
    const { call, findings } = this;
    const kept = Object.fromEntries(
      findings.attempt(() => keptKeys(call, KEPT_KEYS.split(' '))) ?? [],
    );
    const { placeholders, candidate_first, judge, ...keys } = kept;
    const renamed = new Map(Object.entries(placeholders ?? {}));
    const nameOf = (variable: string) => {
      const name: unknown = renamed.get(variable);
      this.placeholders.set(variable, typeof name === 'string' && isName(name) ? name : variable);
      return this.placeholders.get(variable)!;
    };
    const other = candidate_first ? OTHER_SIDE : undefined;

    const isMetric = classOf(call)!.endsWith('Metric');
    const template = isMetric ? required(call, 'metric_prompt_template') : call;
    this.readTemplate(template, (variable) => nameOf(other?.get(variable) ?? variable));
    const names = [...this.placeholders.values()];
    const looksPairwise = names.includes(BASELINE) || twinNames(names) !== undefined;
    const kind = this.isPairwise ? 'pairwise' : looksPairwise ? 'pointwise' : undefined;
    const system = argument(call, 'system_instruction');
    const system_instruction = system && textOf(system, '`system_instruction`').text;
    this.keys = { kind, system_instruction, ...this.keys, ...keys };

    this.judging = readJudging(call, findings);
    // The comment names a judge that the code cannot; it lapses when the code names another.
    const meant = typeof judge === 'string' ? parseModel(judge) : undefined;
    const coded = this.judging?.judge;
    if (meant && (!coded || (isGoogle(meant.provider) && coded === `vertex/${meant.model}`))) {
      this.judging = { ...this.judging, judge: judge as string };
    }
    const output = argument(call, 'custom_output_config');
    if (output) {
      const message = 'Evalpad reads verdicts itself, so `custom_output_config` is left out.';
      findings.add(output, 'warning', 'python-unsupported', message);
    }
  }

  private readTemplate(template: Value, nameOf: (variable: string) => string): void {
    const className = classOf(template) ?? '';
    if (template.kind === 'call' && className.endsWith('MetricPromptTemplate')) {
      return this.readGuided(template, nameOf);
    }
    const example = exampleOf(template);
    if (example !== undefined) {
      this.keys = new DefinitionFile('', example, 'metric').keys;
      const responses = this.isPairwise ? [BASELINE, 'response'] : ['response'];
      [...(this.keys.input_variables ?? []), ...responses].forEach(nameOf);
      return this.findings.add(template, 'hint', 'scored-differently', OWN_WORDING);
    }
    const text = textOf(template, 'The template');
    this.templates.push(text);
    this.body = bodyOf(segmentsOf(text.text, nameOf), text);
  }

  private readGuided(call: Call, nameOf: (variable: string) => string): void {
    const text = (value: Value, key: string) => {
      this.templates.push(textOf(value, `\`${key}\``));
      return this.templates.at(-1)!.text;
    };
    const dict = (value: Value, key: string) =>
      Object.fromEntries(
        entriesOf(value, `\`${key}\``).map(([name, item]) => [name, text(item, key)]),
      );
    const list = (value: Value, key: string) =>
      itemsOf(value, `\`${key}\``).map((item) => text(item, key));
    const optional = <Read>(key: string, read: (value: Value, key: string) => Read) => {
      const value = argument(call, key);
      return value && read(value, key);
    };

    const variables = optional('input_variables', (value, key) => itemsOf(value, `\`${key}\``));
    this.inputVariables.push(...(variables ?? []).map((item) => textOf(item, 'An input variable')));
    const steps = optional('evaluation_steps', dict) ?? {};
    const stepKeys = Object.keys(steps).sort();
    const isList = stepKeys.every((key, index) => key === stepKey(index));
    const guide = {
      input_variables: variables && this.inputVariables.map((variable) => nameOf(variable.text)),
      instruction: optional('instruction', text) || undefined,
      metric_definition: optional('metric_definition', text),
      criteria: dict(required(call, 'criteria'), 'criteria'),
      rating_rubric: dict(required(call, 'rating_rubric'), 'rating_rubric'),
      evaluation_steps:
        stepKeys.length === 0 ? undefined : isList ? stepKeys.map((key) => steps[key]!) : steps,
      few_shot_examples: optional('few_shot_examples', list),
    };
    (this.isPairwise ? [BASELINE, 'response'] : ['response']).forEach(nameOf);
    if (this.templates.every((each) => findVariables(each.text).length === 0)) {
      this.keys = guide;
      return;
    }
    // The SDK fills placeholders in criteria too. In a guided file they would be text.
    const segments = guidedTemplate({ ...guide, kind: this.isPairwise ? 'pairwise' : 'pointwise' });
    const split = (part: Segment) => (typeof part === 'string' ? segmentsOf(part, nameOf) : part);
    this.body = bodyOf(segments.flatMap(split), call);
    const grades = Object.keys(guide.rating_rubric).map(Number);
    if (grades.every(Number.isFinite)) this.keys = { scale: grades.sort((a, b) => a - b) };
  }
}

/** The predefined metric's name, for `MetricPromptTemplateExamples.Pairwise.FLUENCY` and the like. */
export function exampleName(value: Value): string | undefined {
  const example =
    /^MetricPromptTemplateExamples\.(Pointwise|Pairwise)\.([A-Z_]+)(?:\.metric_prompt_template)?$/;
  const [, kind, name] = example.exec(sdkName(value) ?? '') ?? [];
  return name && `${kind === 'Pairwise' ? 'pairwise_' : ''}${name.toLowerCase()}`;
}

/** The text of the predefined metric that stands for one of the SDK's examples. */
function exampleOf(value: Value): string | undefined {
  const isLookUp =
    value.kind === 'call' && classOf(value) === 'MetricPromptTemplateExamples.get_prompt_template';
  const given = isLookUp ? argument(value, 'metric_name', 0) : undefined;
  const name = given ? textOf(given, "The example's name").text : exampleName(value);
  if (name === undefined) return undefined;
  const text = predefinedText(name);
  if (text !== undefined) return text;
  throw new Unreadable(value, `There is no predefined metric "${name}".`, 'python-argument');
}
