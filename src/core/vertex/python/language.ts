// What the editor shows in Python: placeholders are checked and completed as in a metric file.
import { basename } from 'node:path';
import { Binder } from '../../files/check/binder.js';
import { errorAt, replacing } from '../../files/evaluation.js';
import { isError, type Position, type Problem, type Range } from '../../problem.js';
import type { Input } from '../../run/plan.js';
import { readTemplate } from '../../template/analyse.js';
import { likelyNames, STANDARD_COLUMNS } from '../../template/names.js';
import type { Span } from '../../template/tokens.js';
import { findingsOf } from './import/import.js';
import { PythonMetric } from './import/metric.js';
import type { PythonScript } from './import/script.js';
import { taskData, type ImportContext, type TaskData } from './import/task-data.js';
import type { PythonTask } from './import/task.js';
import { findVariables, isVariable } from './sdk.js';
import { spanIn, type Text } from './syntax/values.js';

/** Strings that the SDK fills from one task's rows. */
interface Use {
  templates: Text[];
  inputVariables: Text[];
  task?: PythonTask;
  generated: ReadonlySet<string>;
}

function usesIn(script: PythonScript): Use[] {
  const metrics = script.metrics.flatMap((metric) => {
    const tasks = script.tasksOf(metric);
    const { templates, inputVariables } = metric;
    return (tasks.length > 0 ? tasks : [undefined]).map((task) => {
      return { templates, inputVariables, task, generated: task?.generated ?? new Set<string>() };
    });
  });
  const prompts = script.tasks.map((task) => {
    return { templates: task.prompts, inputVariables: [], task, generated: new Set<string>() };
  });
  return [...metrics, ...prompts];
}

/** The names that the SDK can fill. Unlike Evalpad, it matches them exactly. */
const variablesIn = ({ generated }: Use, { columns, mapping }: TaskData) =>
  [...new Set([...generated, ...columns, ...mapping.keys()])].filter(isVariable);

class PlaceholderCheck {
  readonly problems: Problem[] = [];
  private readonly binder: Binder;
  private readonly variables: string[];

  constructor(
    private readonly script: PythonScript,
    private readonly use: Use,
    private readonly data: TaskData,
  ) {
    const pairs = [...data.mapping];
    const copied = pairs.filter((pair): pair is [string, string] => typeof pair[1] === 'string');
    const computed = pairs.filter(([, source]) => typeof source !== 'string').map(([name]) => name);
    const made: Input = { from: 'response', path: [] };
    const supplied = new Map([...use.generated, ...computed].map((name) => [name, made]));
    const layer = { keys: { column_mapping: Object.fromEntries(copied) }, path: [] };
    const profile = data.profile?.rowCount ? data.profile : undefined;
    this.binder = new Binder(profile, [layer], this.problems, supplied);
    this.variables = variablesIn(use, data);
  }

  run(): Problem[] {
    for (const item of this.use.inputVariables.filter(({ text }) => text)) {
      this.variable(item.text, spanIn(item, { start: 0, end: item.text.length }));
    }
    for (const template of this.use.templates) {
      const variables = findVariables(template.text);
      for (const { name, start, end } of variables) {
        this.variable(name, spanIn(template, { start: start + 1, end: end - 1 }));
      }
      this.otherSpellings(template, variables);
    }
    // The selected dataset is only a guess at the one that the code will be given.
    const isGuess = this.data.origin === 'selection';
    return this.problems.map((each) => (isGuess ? { ...each, severity: 'warning' } : each));
  }

  private variable(name: string, span: Span): void {
    const at = this.script.locate(span);
    const fixes = (names: string[]) =>
      names.filter(isVariable).flatMap((each) => replacing(at, each));
    const { length } = this.problems;
    this.binder.bind(name, { at, fixes });
    const isReported = this.problems.slice(length).some(isError);
    if (isReported || !this.data.profile?.rowCount || !this.data.profile.complete) return;
    if (this.variables.includes(name)) return;
    const message = `The SDK needs a column named exactly "${name}".`;
    const meant = likelyNames(name, this.variables).slice(0, 3);
    this.problems.push(errorAt(at, 'inexact-column', message, { fixes: fixes(meant) }));
  }

  /** `<name>` and `{{ name }}` are placeholders in a metric file, but not here. */
  private otherSpellings(template: Text, variables: Span[]): void {
    const starts = new Set(variables.map(({ start }) => start));
    for (const token of readTemplate(template.text, this.binder.scope)) {
      const written = template.text.slice(token.start, token.end);
      const isFilled = starts.has(token.nameSpan.start - 1);
      const [meant] = this.variables.includes(token.name)
        ? [token.name]
        : likelyNames(token.name, this.variables);
      const isMeant = token.reading === 'placeholder' || token.reading === 'misspelled';
      if (!isMeant || starts.has(token.start) || !(isFilled || this.binder.scope.bind(token.name)))
        continue;

      const span = spanIn(template, token);
      const at = this.script.locate(span);
      const braced = `{${isFilled ? token.name : meant}}`;
      const inFString = template.fStrings.some(
        ({ start, end }) => start <= span.start && span.start < end,
      );
      const effect = isFilled
        ? `sends the outer braces of ${written} too`
        : `sends ${written} as text`;
      const fixes =
        isFilled || meant
          ? replacing(at, inFString ? `{${braced}}` : braced, `Change to ${braced}`)
          : [];
      const message = `The SDK ${effect}. Its placeholders are written {name}.`;
      this.problems.push(errorAt(at, 'not-a-placeholder', message, { severity: 'warning', fixes }));
    }
  }
}

/** Code that Evalpad cannot follow may be perfectly good, so that gets no more than a hint. */
export async function pythonProblems(
  script: PythonScript,
  context: ImportContext,
): Promise<Problem[]> {
  const problems = script.targets
    .flatMap(findingsOf)
    .map((finding) =>
      script.problem({
        ...finding,
        severity: finding.code === 'python-argument' ? 'warning' : 'hint',
      }),
    );
  for (const use of usesIn(script)) {
    const data = await taskData(script, use.task, context);
    problems.push(...new PlaceholderCheck(script, use, data).run());
    if (data.problem) problems.push({ ...data.problem, severity: 'hint' });
    for (const [variable, column] of use.task?.mapping ?? []) {
      if (!data.columns.has(variable) || variable === column.text || data.origin === 'selection')
        continue;
      const message = `The SDK ignores this mapping, since the dataset has a column "${variable}".`;
      problems.push(
        script.problem({ ...column, code: 'ignored-mapping', severity: 'warning', message }),
      );
    }
  }
  return [...new Map(problems.map((each) => [JSON.stringify(each), each])).values()];
}

export interface PythonCompletion {
  name: string;
  text: string;
  range: Range;
  detail: string;
  examples: string[];
}

/** The name that is being written at the offset, and what must close it. */
function nameAt(use: Use, offset: number): { span: Span; closer: string } | undefined {
  const item = use.inputVariables.find(({ start, end }) => start < offset && offset < end);
  if (item) {
    const span = item.text
      ? spanIn(item, { start: 0, end: item.text.length })
      : { start: offset, end: offset };
    return { span, closer: '' };
  }
  for (const template of use.templates) {
    const { text, starts, ends } = template;
    const cursor = ends.lastIndexOf(offset) + 1;
    const typed = /\{\w*$/.exec(text.slice(Math.max(0, cursor - 100), cursor))?.[0];
    if (!typed) continue;
    const brace = cursor - typed.length;
    const [, rest = '', closed] = /^(\w*)(\})?/.exec(text.slice(cursor, cursor + 100)) ?? [];
    const isDoubled = ends[brace]! - starts[brace]! === 2;
    const span = { start: ends[brace]!, end: offset + (closed ? rest.length : 0) };
    return { span, closer: closed ? '' : isDoubled ? '}}' : '}' };
  }
  return undefined;
}

export async function pythonCompletions(
  script: PythonScript,
  position: Position,
  context: ImportContext,
): Promise<PythonCompletion[]> {
  for (const use of usesIn(script)) {
    const found = nameAt(use, script.offset(position));
    if (!found) continue;
    const data = await taskData(script, use.task, context);
    const names = data.profile ? variablesIn(use, data) : STANDARD_COLUMNS;
    return names.map((name) => {
      const source = data.mapping.get(name) ?? name;
      const column = use.generated.has(name)
        ? undefined
        : data.profile?.columns.find((each) => each.name === source);
      const origin = use.generated.has(name) ? 'generated' : '';
      return {
        name,
        text: name + found.closer,
        range: script.range(found.span),
        detail: column ? `${column.types.join(' or ')} · ${basename(data.profile!.path)}` : origin,
        examples: column?.examples ?? [],
      };
    });
  }
  return [];
}

export interface PythonLens {
  range: Range;
  isTask: boolean;
  /** Why it can be neither run nor saved. */
  obstacle?: string;
}

/** One for each of the script's targets, in their order. */
export function pythonLenses(script: PythonScript): PythonLens[] {
  return script.targets.map((target) => ({
    range: script.range(script.mark(target.call)),
    isTask: !(target instanceof PythonMetric),
    obstacle: findingsOf(target).find(({ severity }) => severity === 'error')?.message,
  }));
}
