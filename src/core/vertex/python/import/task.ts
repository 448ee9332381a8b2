import { predefinedText } from '../../../../catalog/catalog.js';
import type { Keys } from '../../../files/schemas.js';
import { BASELINE } from '../../../template/names.js';
import { DEFAULT_SAMPLING_COUNT } from '../sdk.js';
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
import { promptOf, readCandidate, type PythonCandidate } from './candidate.js';
import { readFrame, type Frame } from './frame.js';
import { PythonMetric } from './metric.js';
import {
  dataArguments,
  Findings,
  keptKeys,
  readJudging,
  required,
  type Judging,
} from './reading.js';
import { readEntry, withKeptEntries, type Entry } from './task-metrics.js';

const COLUMN_ARGUMENTS = [
  ['response_column_name', 'response'],
  ['baseline_model_response_column_name', BASELINE],
] as const;

/** An EvalTask, with the calls of its `evaluate`. */
export class PythonTask {
  readonly findings = new Findings();
  frame: Frame = { added: new Map(), removed: new Set() };
  /** `metric_column_mapping`. The SDK ignores an entry whose key is a column already. */
  readonly mapping = new Map<string, Text>();
  metrics: (PythonMetric | Entry)[] = [];
  judging?: Judging;
  keys: Keys = {};
  readonly candidates: PythonCandidate[] = [];
  baseline?: PythonCandidate;
  readonly prompts: Text[] = [];
  /** The variables that `evaluate` fills, known or not. */
  readonly generated = new Set<string>();

  constructor(
    readonly call: Call,
    readonly name: string,
    evaluations: Call[],
    metrics: PythonMetric[],
  ) {
    const { findings } = this;
    findings.attempt(() => (this.frame = readFrame(required(call, 'dataset'), findings)));
    findings.attempt(() => this.readMapping());
    findings.attempt(() => this.readMetrics(metrics));
    findings.attempt(() => (this.judging = readJudging(call, findings)));
    for (const evaluate of evaluations) findings.attempt(() => this.readGeneration(evaluate));
    findings.attempt(() => this.readBaseline());
    findings.attempt(() => this.readSettings(evaluations));
  }

  get custom(): PythonMetric[] {
    return this.metrics.filter((metric) => metric instanceof PythonMetric);
  }

  private readMapping(): void {
    const mapping = argument(this.call, 'metric_column_mapping');
    for (const [variable, column] of mapping ? entriesOf(mapping, 'The column mapping') : []) {
      this.mapping.set(variable, textOf(column, "A column's name"));
    }
  }

  private readMetrics(known: PythonMetric[]): void {
    const { call, findings } = this;
    const read = (value: Value) =>
      known.find((metric) => metric.call === value) ?? readEntry(value, findings) ?? [];
    this.metrics = itemsOf(required(call, 'metrics'), '`metrics`').flatMap(read);
    const kept = keptKeys(call, ['metric', 'thresholds', 'concurrency', 'experiment']);
    const entries = kept.filter(([key]) => key === 'metric').map(([, entry]) => entry);
    this.metrics = withKeptEntries(this.metrics, entries);
    this.keys = Object.fromEntries(kept.filter(([key]) => key !== 'metric'));
    if (this.metrics.length === 0) {
      throw new Unreadable(
        call,
        'This task has no metric that Evalpad can run.',
        'python-unsupported',
      );
    }
  }

  private readGeneration(evaluate: Call): void {
    const model = argument(evaluate, 'model') ?? argument(evaluate, 'runnable');
    if (model) this.generated.add('response');
    if (evaluate.keywords.has('prompt_template')) this.generated.add('prompt');
    const prompt = promptOf(evaluate);
    if (prompt) this.prompts.push(prompt);
    if (model) this.candidates.push(readCandidate(model, prompt, 'candidate'));
    else if (prompt) {
      const message = 'Evalpad fills a `prompt_template` only for a `model` to answer.';
      throw new Unreadable(prompt, message, 'python-unsupported');
    }
  }

  private readBaseline(): void {
    const [model] = this.custom.flatMap(({ call }) => argument(call, 'baseline_model') ?? []);
    if (!model) return;
    this.generated.add(BASELINE);
    if (new Set(this.prompts.map(({ text }) => text)).size > 1) {
      const message = 'Evalpad gives a baseline one prompt, and this task has several.';
      throw new Unreadable(model, message, 'python-unsupported');
    }
    this.baseline = readCandidate(model, this.prompts[0], 'baseline');
  }

  private readSettings([first, ...others]: Call[]): void {
    const { findings } = this;
    const optional = (call: Call, names: string[]) =>
      findings.attempt(() => dataArguments(call, names), 'It is left out.');
    Object.assign(this.keys, optional(this.call, ['experiment']));
    if (!first) return;
    const pacing = optional(first, ['evaluation_service_qps', 'retry_timeout']) ?? {};
    const { evaluation_service_qps: qps, retry_timeout } = pacing;
    const counts = this.metrics.map((metric) => {
      if (metric instanceof PythonMetric)
        return (metric.judging ?? this.judging)?.sampling_count ?? DEFAULT_SAMPLING_COUNT;
      return predefinedText(metric.metric)
        ? (this.judging?.sampling_count ?? DEFAULT_SAMPLING_COUNT)
        : 1;
    });
    // The SDK counts evaluations, and Evalpad the calls to a model that they make.
    if (qps) this.keys.qps = Number((Number(qps) * Math.max(1, ...counts)).toPrecision(5));
    this.keys.retry_timeout = retry_timeout as number | undefined;

    for (const [key, variable] of COLUMN_ARGUMENTS) {
      const columnOf = (call: Call) => dataArguments(call, [key])[key] as string | undefined;
      const column = columnOf(first);
      if (column) this.frame.added.set(variable, this.frame.added.get(column) ?? column);
      for (const other of others.filter((call) => columnOf(call) !== column)) {
        const message = `Evalpad takes \`${key}\` from the first \`evaluate\`, so this one is left out.`;
        findings.add(other, 'warning', 'python-unsupported', message);
      }
    }
  }
}
