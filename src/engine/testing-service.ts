import { loadEvaluation } from '../core/files/load.js';
import type { EngineContext } from './context.js';

export function testingService(context: EngineContext) {
  return {
    async thresholdsOf(file: string) {
      const { root } = await loadEvaluation({ file }, await context.workspace(file));
      return Object.entries(root?.keys.thresholds ?? {}).map(([key, condition]) => {
        return { key, condition, line: root?.keyAt(['thresholds', key]).range.start.line ?? 1 };
      });
    },
  };
}
