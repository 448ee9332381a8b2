// The statements that run a plan.
import { conditionLabel } from '../../../report/format.js';
import type { Candidate, Input, Metric, Plan, PromptCandidate } from '../../../run/plan.js';
import { metricNameOf } from '../../../run/thresholds.js';
import { isVariable } from '../sdk.js';
import { call, Code, indent, keptComments, literal, Names } from '../syntax/code.js';
import { computedMetric } from './computed-metric.js';
import type { Frame } from './frame.js';
import { judgeMetric } from './judge-metric.js';
import { modelFunction } from './models.js';
import type { Program } from './program.js';
import { canHold, groupIntoTasks, type TaskMetric } from './task.js';
import { refuseLiteralVariables, templateConstant } from './templates.js';

const EXPERIMENT_ID = /^[a-z0-9][a-z0-9-]{3,}$/;

/** The SDK has a generated response only whole, and for computed metrics only as `response`. */
const readsIntoGenerated = ({ kind, inputs }: Metric) =>
  Object.entries(inputs).some(
    ([name, input]) =>
      (input.from === 'response' || input.from === 'baseline' || input.from === 'prompt') &&
      (input.path.length > 0 || (kind === 'computed' && input.from !== name)),
  );

export class EvaluationWriter {
  readonly statements: string[] = [];
  /** The variables that hold an EvalResult. */
  readonly results: string[] = [];
  private baseline?: string;

  constructor(
    private readonly program: Program,
    private readonly frame: Frame,
    private readonly options: { defaultJudge?: string; spell: (path: string) => string },
  ) {}

  write(plan: Plan): void {
    const metrics = plan.metrics.map((metric) => this.metric(metric, plan));
    const tasks = groupIntoTasks(metrics, this.program.isPreview);
    const usesBaseline = tasks
      .flat()
      .some(({ columns }) => [...columns.values()].some(({ from }) => from === 'baseline'));
    if (plan.baseline && usesBaseline) this.baseline ??= this.writeBaseline(plan.baseline);
    const first = this.results.length;
    for (const task of tasks) {
      const own = plan.metrics.filter((_, index) => task.includes(metrics[index]!));
      const thresholds = plan.thresholds.filter((it) =>
        own.some(({ name }) => name === metricNameOf(it)),
      );
      this.writeTask({ ...plan, thresholds }, task, this.results[first]);
    }
  }

  private metric(metric: Metric, { candidate }: Plan): TaskMetric {
    const { program, options } = this;
    const { name, file } = metric;
    if (metric.kind === 'code' || readsIntoGenerated(metric)) {
      const why = metric.kind === 'code' ? 'is JavaScript' : 'reads into a generated response';
      program.warn(`${name} ${why}, so it is left out.`, file);
      const pass = metric.pass && conditionLabel(metric.pass);
      const entry = file ? { metric: options.spell(file), name, pass } : undefined;
      return { name, entry, columns: new Map() };
    }
    if (metric.kind === 'computed') return computedMetric(program, metric);
    return judgeMetric(program, metric, { generates: Boolean(candidate), ...options });
  }

  /** Adds the prompt's inputs to `columns`, under names that mean nothing else there. */
  private prompt(candidate: PromptCandidate, columns: Map<string, Input>): Code {
    refuseLiteralVariables(this.program, candidate);
    const names = new Names(['response', ...columns.keys(), ...Object.keys(candidate.inputs)]);
    const variables = new Map<string, string>();
    for (const [name, input] of Object.entries(candidate.inputs)) {
      const fits = isVariable(name) && name !== 'response' && canHold(columns, name, input);
      const variable = fits ? name : names.take(name);
      variables.set(name, variable);
      columns.set(variable, input);
    }
    return templateConstant(this.program, candidate, (name) => variables.get(name)!);
  }

  /** The SDK's own `baseline_model` would be given the candidate's prompt. */
  private writeBaseline(baseline: Candidate): string {
    const { program } = this;
    const columns = new Map<string, Input>();
    const template = baseline.kind === 'prompt' && this.prompt(baseline, columns).text;
    const model = modelFunction(program, baseline).text;
    const cells = Object.fromEntries([...columns].map(([key, input]) => [key, this.cells(input)]));
    const rows = template ? `pd.DataFrame(${literal(cells)}, index=dataset.index)` : 'dataset';
    const filled = template && `str(${program.use('PromptTemplate')}(${template}).assemble(**row))`;
    const name = program.names.take('baseline_responses');
    const loop = `${model}(${filled || 'row'})\nfor row in ${rows}.to_dict("records")`;
    program.imports.add('import pandas as pd');
    this.statements.push(`${name} = [\n${indent(loop)}\n]`);
    return name;
  }

  private cells(input: Input, generated?: string): Code {
    if (input.from === 'dataset') return new Code(this.frame.cells(input.path));
    if (input.from === 'columns') return new Code(this.frame.records(input.columns));
    if (input.from === 'baseline') return new Code(this.baseline!);
    return new Code(`${generated}.metrics_table["${input.from}"]`);
  }

  /** Columns are renamed, since the SDK ignores or mishandles `metric_column_mapping` at times. */
  private dataset(columns: Map<string, Input>, generates: boolean, generated?: string): Code {
    const assigned = [...columns]
      .filter(([key, input]) => input.from !== 'dataset' || !this.frame.serves(key, input.path))
      .map(([variable, input]) => [variable, this.cells(input, generated)] as const);
    const renamed =
      assigned.length > 0 ? call('dataset.assign', Object.fromEntries(assigned)).text : 'dataset';
    const drops = generates && this.frame.has('response');
    return new Code(renamed + (drops ? '.drop(columns="response", errors="ignore")' : ''));
  }

  /** `generated` is the result of this plan's first task, which alone asks the candidate. */
  private writeTask(plan: Plan, metrics: TaskMetric[], generated: string | undefined): void {
    const { program } = this;
    const { qps, concurrency, retryTimeout } = plan.pacing;
    const candidate = generated ? undefined : plan.candidate;
    const columns = new Map(metrics.flatMap((metric) => [...metric.columns]));
    for (const [variable, { from }] of columns) {
      if (candidate && (from === 'response' || from === 'prompt')) columns.delete(variable);
    }
    const template = candidate?.kind === 'prompt' ? this.prompt(candidate, columns) : undefined;
    const experiment = EXPERIMENT_ID.test(plan.experiment ?? '') ? plan.experiment : undefined;
    const thresholds = plan.thresholds.map(
      ({ key, condition }) => [key, conditionLabel(condition)] as const,
    );
    if (thresholds.length > 0) program.note('Thresholds are not checked.');

    const comments = [
      ...metrics.flatMap(({ entry }) => keptComments({ metric: entry })),
      ...keptComments({
        thresholds: thresholds.length > 0 ? Object.fromEntries(thresholds) : undefined,
        concurrency,
        experiment: experiment ? undefined : plan.experiment,
      }),
    ];
    const isStable = program.isPreview && metrics.some(({ isStableOnly }) => isStableOnly);
    const task = call(
      program.use(isStable ? 'EvalTask as GaEvalTask' : 'EvalTask'),
      {
        dataset: this.dataset(columns, Boolean(candidate), generated),
        metrics: metrics.flatMap(({ code }) => code ?? []),
        experiment,
      },
      comments,
    );
    // Evalpad counts calls to a model, and the SDK evaluations, each of which makes several.
    const samples = Math.max(...metrics.map((metric) => metric.samples ?? 1));
    const run = call('.evaluate', {
      model: candidate && modelFunction(program, candidate),
      prompt_template: template,
      evaluation_service_qps: qps && Number((qps / samples).toPrecision(6)),
      retry_timeout: retryTimeout,
    });
    const result = program.names.take(plan.candidate ? `${plan.candidate.name}_result` : 'result');
    const label = plan.candidate ? `${literal(plan.candidate.name)}, ` : '';
    this.results.push(result);
    this.statements.push(
      `${result} = ${task.text}${run.text}\nprint(${label}${result}.summary_metrics)`,
    );
  }
}
