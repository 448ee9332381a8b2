// Turns what was read into metric, candidate and eval files. Nothing here touches the disk.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { predefinedText } from '../../../../catalog/catalog.js';
import { DefinitionFile } from '../../../files/definition-file.js';
import { fileKind } from '../../../files/kinds.js';
import { definitionText } from '../../../files/write.js';
import { referenceFrom } from '../../../paths.js';
import { builtinMetrics } from '../../../scoring/builtins.js';
import { guidedTemplate } from '../../../template/guided.js';
import { unreadable } from '../syntax/values.js';
import type { PythonCandidate } from './candidate.js';
import { freeStem } from './file-names.js';
import { PythonMetric } from './metric.js';
import { Findings } from './reading.js';
import type { PythonScript } from './script.js';
import { resolvePath, taskData, type ImportContext, type TaskData } from './task-data.js';
import type { Entry } from './task-metrics.js';
import type { PythonTask } from './task.js';

const SUFFIXES = {
  metric: '.metric.md',
  candidate: '.candidate.md',
  eval: '.eval.yaml',
  rows: '.jsonl',
};

const isSet = (value: unknown) => value !== undefined;
const unlessEmpty = <Keys extends object>(keys: Keys) =>
  Object.values(keys).some(isSet) ? keys : undefined;
const same = (variables: string[]) => new Map(variables.map((name) => [name, name]));

export class ImportedFiles {
  /** Text by path. */
  readonly files = new Map<string, string>();
  readonly findings = new Findings();
  private readonly paths = new Map<object, string>();

  constructor(
    private readonly script: PythonScript,
    private readonly folder: string,
    private readonly context: ImportContext,
    /** Whether a file must take another name, because of what is on the disk. */
    private readonly clashes?: (path: string, text: string) => boolean,
  ) {}

  /** It takes the dataset, columns and judge of its tasks, as far as they agree. */
  async metric(metric: PythonMetric): Promise<string> {
    const tasks = this.script.tasksOf(metric);
    const shared = async <Part>(partOf: (task: PythonTask, data: TaskData) => Part) => {
      const parts = [];
      for (const task of tasks) parts.push(partOf(task, await this.data(task)));
      const [first] = parts;
      return parts.every((part) => isDeepStrictEqual(part, first)) ? first : undefined;
    };
    const source = await shared((_, data) =>
      data.origin === 'selection' ? undefined : data.source,
    );
    const mapping = await shared((task, data) =>
      this.mapping(metric.placeholders, data, task.generated, 'warning'),
    );
    const keys = {
      description: metric.keys.description,
      dataset: source && this.dataset(tasks[0]!, await this.data(tasks[0])),
      column_mapping: tasks.length > 0 ? mapping : this.mapping(metric.placeholders),
      ...(metric.judging ?? (await shared((task) => task.judging))),
      ...metric.keys,
    };
    return this.add(metric, 'metric', metric.name, (stem) =>
      definitionText(
        'metric',
        { name: stem === metric.name ? undefined : metric.name, ...keys },
        metric.body,
      ),
    );
  }

  async task(task: PythonTask, metrics = task.metrics): Promise<string> {
    const data = await this.data(task);
    const entries = [];
    for (const metric of metrics) {
      const entry =
        metric instanceof PythonMetric
          ? await this.custom(metric, task, data)
          : this.entry(metric, task, data);
      entries.push(Object.values(entry).filter(isSet).length > 1 ? entry : entry.metric);
    }
    const candidates = task.candidates.map((candidate) => this.candidate(candidate, data));
    const keys = {
      dataset: this.dataset(task, data),
      candidates: unlessEmpty(candidates),
      baseline: task.baseline && this.candidate(task.baseline, data),
      metrics: entries,
      ...task.keys,
      ...(metrics !== task.metrics && { thresholds: undefined }),
    };
    return this.add(task, 'eval', task.name, () => definitionText('eval', keys));
  }

  private data(task: PythonTask | undefined): Promise<TaskData> {
    return taskData(this.script, task, this.context);
  }

  private async custom(metric: PythonMetric, task: PythonTask, data: TaskData): Promise<Entry> {
    const path = this.spell(await this.metric(metric));
    const column_mapping = this.mapping(metric.placeholders, data, task.generated);
    if (this.script.tasksOf(metric).length === 1) return { metric: path };
    return { metric: path, column_mapping, ...(metric.judging ? {} : task.judging) };
  }

  private entry(entry: Entry, task: PythonTask, data: TaskData): Entry {
    if (fileKind(entry.metric)) {
      return {
        ...entry,
        metric: this.spell(resolvePath(entry.metric, this.script, this.context.workspace)),
      };
    }
    const text = predefinedText(entry.metric);
    const { keys } = new DefinitionFile('', text ?? '', 'metric');
    const inputs = text
      ? guidedTemplate(keys).flatMap((segment) => (typeof segment === 'string' ? [] : segment.name))
      : (builtinMetrics.get(entry.metric)?.inputs(entry) ?? []);
    return {
      ...entry,
      ...(text && task.judging),
      column_mapping: this.mapping(same(inputs), data, task.generated),
    };
  }

  private candidate(candidate: PythonCandidate, data: TaskData): string {
    const keys = {
      ...candidate.keys,
      column_mapping: this.mapping(same(candidate.variables), data),
    };
    const write = () => definitionText('candidate', keys, candidate.body);
    return this.spell(this.add(candidate, 'candidate', candidate.name, write));
  }

  /** For these placeholders, by variable. */
  private mapping(
    placeholders: Map<string, string>,
    data?: TaskData,
    generated?: Set<string>,
    severity: 'error' | 'warning' = 'error',
  ) {
    const pairs = [...placeholders].flatMap(([variable, name]) => {
      const source = generated?.has(variable)
        ? variable
        : (data?.mapping.get(variable) ?? variable);
      if (typeof source === 'string') return source === name ? [] : [[name, source] as const];
      const { at, code, message } = unreadable(source, `The column "${variable}"`, 'a column');
      this.findings.add(at, severity, code, message);
      return [];
    });
    return unlessEmpty(Object.fromEntries(pairs));
  }

  private dataset(task: PythonTask, { source, origin }: TaskData): string | undefined {
    if (!source || origin === 'selection') return undefined;
    const path =
      origin === 'rows' ? this.add(task.frame, 'rows', task.name, () => source.text!) : source.path;
    return this.spell(path).replace(/^\.\//, '');
  }

  private spell(path: string): string {
    return referenceFrom(this.folder, path);
  }

  private add(
    owner: object,
    kind: keyof typeof SUFFIXES,
    name: string,
    write: (stem: string) => string,
  ): string {
    const known = this.paths.get(owner);
    if (known) return known;
    const taken = new Set([...this.files.keys()].map((path) => path.toLowerCase()));
    const pathOf = (stem: string) => join(this.folder, stem + SUFFIXES[kind]);
    const stem = freeStem(
      name,
      (each) => taken.has(pathOf(each).toLowerCase()) || this.clashes?.(pathOf(each), write(each)),
    );
    const path = pathOf(stem);
    this.paths.set(owner, path);
    this.files.set(path, write(stem));
    return path;
  }
}
