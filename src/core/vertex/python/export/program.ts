import type { Problem } from '../../../problem.js';
import { Code, comment, Names } from '../syntax/code.js';

/** The names that a program has for its own use. */
const RESERVED =
  'os json pd genai vertexai client dataset evaluate prompt row cell print str list ' +
  'isinstance PROJECT LOCATION DEFAULT_JUDGE NotImplementedError EvalTask GaEvalTask Rouge Comet ' +
  'MetricX PromptTemplate AutoraterConfig TrajectorySingleToolUse PointwiseMetric PairwiseMetric ' +
  'PointwiseMetricPromptTemplate PairwiseMetricPromptTemplate __name__ __builtins__';

/** The preview package lacks the translation metrics, and the stable one most of the rest. */
const HOMES = new Map([
  ['Comet', 'vertexai.evaluation.metrics.pointwise_metric'],
  ['MetricX', 'vertexai.evaluation.metrics.pointwise_metric'],
  ['EvalTask as GaEvalTask', 'vertexai.evaluation'],
]);
const IN_METRICS = ['Rouge', 'TrajectorySingleToolUse'];

const PROJECT =
  'PROJECT = os.environ.get("GOOGLE_CLOUD_PROJECT", "your-project-id")\n' +
  'LOCATION = os.environ.get("GOOGLE_CLOUD_LOCATION", "global")\n' +
  'vertexai.init(project=PROJECT, location=LOCATION)';

/** A Python file as it is put together. */
export class Program {
  readonly names = new Names(RESERVED.split(' '));
  readonly problems: Problem[] = [];
  /** `import` lines from outside the SDK's evaluation packages. */
  readonly imports = new Set(['import os', 'import vertexai']);
  /** Statements that follow `vertexai.init`. */
  readonly setUp = new Set<string>();
  private readonly classes = new Set<string>();
  private readonly notes = new Set<string>();
  private readonly definitions = new Map<string, { name: string; code: string }>();

  constructor(readonly isPreview: boolean) {}

  /** Imports a class of the SDK, and gives its name. */
  use(name: string): string {
    this.classes.add(name);
    return name.replace(/.* as /, '');
  }

  /** Something that Vertex AI does otherwise than Evalpad. */
  note(text: string | undefined): void {
    if (text) this.notes.add(text);
  }

  /** A note about something that is missing from the program. */
  warn(message: string, file?: string): void {
    if (this.notes.has(message)) return;
    this.note(message);
    this.problems.push({ code: 'not-exported', severity: 'warning', message, file });
  }

  /** Adds a definition unless an equal one is there, and gives the name that it has. */
  define(wanted: string, write: (name: string) => string): Code {
    const key = write(wanted);
    if (!this.definitions.has(key)) {
      const name = this.names.take(wanted);
      this.definitions.set(key, { name, code: write(name) });
    }
    return new Code(this.definitions.get(key)!.name);
  }

  text(main: string): string {
    const notes = [...this.notes].map((note) => comment(note, '- '));
    const blocks = [
      '# Exported from Evalpad, which reads the "evalpad:" comments back on import.\n' +
        '# Needs: pip install "google-cloud-aiplatform[evaluation]"' +
        (notes.length > 0 ? `\n#\n# Differences from Evalpad:\n${notes.join('\n')}` : ''),
      ...this.importBlocks(),
      [PROJECT, ...this.setUp].join('\n'),
      ...[...this.definitions.values()].map(({ code }) => code),
      main,
    ];
    const isFunction = (block = '') => block.startsWith('def ');
    const gap = (index: number) =>
      index === 0
        ? ''
        : isFunction(blocks[index]) || isFunction(blocks[index - 1])
          ? '\n\n\n'
          : '\n\n';
    return `${blocks.map((block, index) => gap(index) + block).join('')}\n`;
  }

  private importBlocks(): string[] {
    const home = this.isPreview ? 'vertexai.preview.evaluation' : 'vertexai.evaluation';
    const byModule = new Map<string, string[]>();
    for (const name of [...this.classes].sort()) {
      const module = HOMES.get(name) ?? (IN_METRICS.includes(name) ? `${home}.metrics` : home);
      byModule.set(module, [...(byModule.get(module) ?? []), name]);
    }
    const classes = [...byModule].map(([module, names]) => {
      const line = `from ${module} import ${names.join(', ')}`;
      const lines = names.map((name) => `    ${name},\n`).join('');
      return line.length <= 88 ? line : `from ${module} import (\n${lines})`;
    });
    const lines = [...this.imports, ...classes].sort();
    const standard = lines.filter((line) => /^import (os|json)$/.test(line));
    const whole = lines.filter((line) => line.startsWith('import ') && !standard.includes(line));
    const parts = lines.filter((line) => line.startsWith('from '));
    return [standard.join('\n'), [...whole, ...parts].join('\n')];
  }
}
