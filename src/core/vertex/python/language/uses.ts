import { PythonMetric } from '../import/metric.js';
import type { PythonScript } from '../import/script.js';
import type { TaskData } from '../import/task-data.js';
import type { PythonTask } from '../import/task.js';
import { isVariable } from '../sdk.js';
import type { Text } from '../syntax/values.js';

/** Strings that the SDK fills from one task's rows. */
export interface Use {
  templates: Text[];
  inputVariables: Text[];
  metric?: PythonMetric;
  task?: PythonTask;
  generated: ReadonlySet<string>;
}

export function usesIn(script: PythonScript): Use[] {
  const metrics = script.metrics.flatMap((metric) => {
    const tasks = script.tasksOf(metric);
    const { templates, inputVariables } = metric;
    return (tasks.length > 0 ? tasks : [undefined]).map((task) => {
      return {
        templates,
        inputVariables,
        metric,
        task,
        generated: task?.generated ?? new Set<string>(),
      };
    });
  });
  const prompts = script.tasks.map((task) => {
    return { templates: task.prompts, inputVariables: [], task, generated: new Set<string>() };
  });
  return [...metrics, ...prompts];
}

/** The names that the SDK can fill. Unlike Evalpad, it matches them exactly. */
export const variablesIn = ({ generated }: Use, { columns, mapping }: TaskData) =>
  [...new Set([...generated, ...columns, ...mapping.keys()])].filter(isVariable);
