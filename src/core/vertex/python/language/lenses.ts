import type { Range } from '../../../problem.js';
import { findingsOf } from '../import/import.js';
import { PythonMetric } from '../import/metric.js';
import type { PythonScript } from '../import/script.js';

export interface PythonLens {
  /** Its key in `PythonScript.named`. */
  name: string;
  range: Range;
  isTask: boolean;
  /** Why it can be neither run nor saved. */
  obstacle?: string;
}

export function pythonLenses(script: PythonScript): PythonLens[] {
  return [...script.named].map(([name, target]) => ({
    name,
    range: script.range(script.mark(target.call)),
    isTask: !(target instanceof PythonMetric),
    obstacle: findingsOf(target).find(({ severity }) => severity === 'error')?.message,
  }));
}
