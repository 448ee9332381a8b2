import { basename, extname } from 'node:path';
import { Source } from '../../../files/source.js';
import { problemError, type Problem } from '../../../problem.js';
import type { Span } from '../../../template/tokens.js';
import { findCalls } from '../syntax/script.js';
import type { Call } from '../syntax/values.js';
import { freeStem } from './file-names.js';
import { PythonMetric } from './metric.js';
import { classOf, type Finding } from './reading.js';
import { PythonTask } from './task.js';

const MAX_LENGTH = 2_000_000;

/** A Python file is one cell. Positions count through the cells, each starting on a new line. */
export interface PythonDocument {
  file: string;
  cells: string[];
}

export type Target = PythonMetric | PythonTask;

/** The metrics and tasks that a Python file or a notebook defines. */
export class PythonScript extends Source {
  readonly metrics: PythonMetric[];
  readonly tasks: PythonTask[];

  constructor({ file, cells }: PythonDocument) {
    const texts = cells.map((cell) => new Source(file, cell).text);
    super(file, texts.join('\n'));
    const calls = this.calls(texts);
    const made = (className: RegExp) => calls.filter((call) => className.test(classOf(call) ?? ''));
    const metrics = made(/^(Pointwise|Pairwise)Metric$/);
    const used = new Set(metrics.map(({ keywords }) => keywords.get('metric_prompt_template')));
    const unused = made(/^(Pointwise|Pairwise)MetricPromptTemplate$/).filter(
      (call) => !used.has(call),
    );
    this.metrics = [...metrics, ...unused].map((call) => new PythonMetric(call));

    this.tasks = made(/^EvalTask$/).map((task) => {
      const evaluations = calls.filter(
        ({ callee }) =>
          callee.kind === 'member' && callee.of === task && callee.name === 'evaluate',
      );
      return new PythonTask(task, basename(file, extname(file)), evaluations, this.metrics);
    });
  }

  /** In the order written. */
  get targets(): Target[] {
    return [...this.metrics, ...this.tasks].sort((a, b) => a.call.start - b.call.start);
  }

  /** The same, each by a name of its own that outlasts edits elsewhere in the script. */
  get named(): Map<string, Target> {
    const named = new Map<string, Target>();
    for (const target of this.targets)
      named.set(
        freeStem(target.name, (stem) => named.has(stem)),
        target,
      );
    return named;
  }

  tasksOf(metric: PythonMetric): PythonTask[] {
    return this.tasks.filter((task) => task.metrics.includes(metric));
  }

  /** A call is marked by what it calls, and anything else by its first line. */
  mark(span: Span | Call): Span {
    const { start, end } = 'callee' in span ? span.callee : span;
    const lineEnd = this.text.indexOf('\n', start);
    return { start, end: lineEnd < 0 ? end : Math.min(end, lineEnd) };
  }

  problem({ code, severity, message, ...span }: Finding): Problem {
    return { code, severity, message, ...this.locate(this.mark(span)) };
  }

  private calls(cells: string[]): Call[] {
    const refusal = (message: string) =>
      problemError('python-too-large', message, { file: this.file });
    if (this.text.length > MAX_LENGTH)
      throw refusal('Evalpad reads at most 2 million characters of Python.');
    try {
      return findCalls(cells);
    } catch (error) {
      throw error instanceof RangeError
        ? refusal('This code is nested too deeply to read.')
        : error;
    }
  }
}
