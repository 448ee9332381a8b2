// An EvalTask has one column of each name, one metric of each name, and metrics of one package.
// Metrics that cannot share a task get another.
import { isDeepStrictEqual } from 'node:util';
import type { Input } from '../../../run/plan.js';
import type { Code } from '../syntax/code.js';

export interface TaskMetric {
  /** Absent when it is left out. */
  code?: Code;
  /** Its name in the SDK's results. */
  name: string;
  /** By the SDK's variable. */
  columns: Map<string, Input>;
  /** Its entry in an eval file, when the code does not say all of it. */
  entry?: object;
  samples?: number;
  isStableOnly?: boolean;
}

export const canHold = (columns: Map<string, Input>, variable: string, input: Input): boolean =>
  isDeepStrictEqual(columns.get(variable) ?? input, input);

export function groupIntoTasks(metrics: TaskMetric[], isPreview: boolean): TaskMetric[][] {
  const agree = (a: TaskMetric, b: TaskMetric) =>
    a.name !== b.name &&
    (!isPreview || Boolean(a.isStableOnly) === Boolean(b.isStableOnly)) &&
    [...a.columns].every(([variable, input]) => canHold(b.columns, variable, input));
  const tasks: TaskMetric[][] = [];
  for (const metric of metrics.filter(({ code }) => code)) {
    const task = tasks.find((others) => others.every((other) => agree(metric, other)));
    if (task) task.push(metric);
    else tasks.push([metric]);
  }
  tasks[0]?.push(...metrics.filter(({ code }) => !code));
  return tasks;
}
