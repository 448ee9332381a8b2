// Placeholders in Python are checked as in a metric file, but by the rules of the SDK.
import { Binder } from '../../../files/check/binder.js';
import { distinctProblems, ProblemError, replaceFix, type Problem } from '../../../problem.js';
import type { Input } from '../../../run/plan.js';
import { readTemplate } from '../../../template/analyse.js';
import { didYouMean, likelyNames } from '../../../template/names.js';
import type { Span } from '../../../template/tokens.js';
import { findingsOf } from '../import/import.js';
import { PythonMetric } from '../import/metric.js';
import type { PythonScript, Target } from '../import/script.js';
import { taskData, type ImportContext, type TaskData } from '../import/task-data.js';
import { findVariables } from '../sdk.js';
import { spanIn, type Text } from '../syntax/values.js';
import { usesIn, variablesIn, type Use } from './uses.js';

class PlaceholderCheck {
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
    this.binder = new Binder(data.profile, [layer], supplied, false);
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
      this.otherSpellings(template, new Set(variables.map(({ start }) => start)));
    }
    // The selected dataset is only a guess at the one that the code will be given.
    const isGuess = this.data.origin === 'selection';
    return this.binder.problems
      .filter(({ code }) => code !== 'sparse-column')
      .map((each) => (isGuess ? { ...each, severity: 'warning' } : each));
  }

  private variable(name: string, span: Span): void {
    const { problems } = this.binder;
    const { profile } = this.data;
    const at = this.script.locate(span);
    const { length } = problems;
    this.binder.bind([{ name, at }]);
    const [found] = problems.slice(length).filter(({ code }) => code !== 'sparse-column');
    const meant = this.data.mapping.has(name) ? [] : likelyNames(name, this.variables);
    const fixes = meant.slice(0, 3).map((each) => replaceFix(at.range, each));
    if (found) found.fixes = fixes;
    else if (profile?.complete && profile.rowCount > 0 && !this.variables.includes(name)) {
      const message = `The SDK needs a column named exactly "${name}".${didYouMean(meant[0])}`;
      problems.push({ code: 'inexact-column', severity: 'error', message, fixes, ...at });
    }
  }

  /** `<name>` and `{{ name }}` are placeholders in a metric file, but not here. */
  private otherSpellings(template: Text, variableStarts: Set<number>): void {
    const { scope, problems } = this.binder;
    for (const token of readTemplate(template.text, scope)) {
      const { name, reading, start, end, nameSpan } = token;
      const isFilled = variableStarts.has(nameSpan.start - 1);
      const [meant] = isFilled ? [name] : scope.bind(name) ? likelyNames(name, this.variables) : [];
      const seemsMeant = reading === 'placeholder' || reading === 'misspelled';
      if (!meant || !seemsMeant || variableStarts.has(start)) continue;

      const span = spanIn(template, token);
      const at = this.script.locate(span);
      const doubles = template.fStrings.some((it) => it.start <= span.start && span.start < it.end);
      const written = template.text.slice(start, end);
      const effect = isFilled ? `the outer braces of ${written} too` : `${written} as text`;
      problems.push({
        code: 'not-a-placeholder',
        severity: 'warning',
        message: `The SDK sends ${effect}. Write {${meant}}.`,
        fixes: [replaceFix(at.range, doubles ? `{{${meant}}}` : `{${meant}}`)],
        ...at,
      });
    }
  }
}

/** Code that Evalpad cannot follow may be perfectly good, so that gets no more than a hint. */
export async function pythonProblems(
  script: PythonScript,
  context: ImportContext,
): Promise<Problem[]> {
  const problems = script.targets.flatMap(findingsOf).map((finding) =>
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
  return distinctProblems(problems);
}

/** A run would otherwise ask which column a misspelt name stands for. */
export async function refuseMisspellings(
  script: PythonScript,
  target: Target,
  context: ImportContext,
): Promise<void> {
  const metrics = target instanceof PythonMetric ? [target] : target.custom;
  const task = target instanceof PythonMetric ? script.tasksOf(target)[0] : target;
  const data = await taskData(script, task, context);
  const problems = usesIn(script)
    .filter((use) => use.task === task && (!use.metric || metrics.includes(use.metric)))
    .flatMap((use) => new PlaceholderCheck(script, use, data).run())
    .filter(({ code, severity }) => code === 'unknown-column' && severity === 'error');
  if (problems.length > 0) throw new ProblemError(problems);
}
