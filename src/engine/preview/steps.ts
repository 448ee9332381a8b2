import { createHash } from 'node:crypto';
import type { Step } from '../../../webview/preview/messages.js';
import { stringifyCell } from '../../core/dataset/cells.js';
import type { Preview } from '../../core/run/preview.js';

const digest = (...parts: unknown[]) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex');

/** A row's candidates and metrics, in the order in which a run takes them. */
export function stepsOf({ plans, row }: Preview): Step[] {
  const cells = row && digest(stringifyCell(row.cells));
  const steps = plans.flatMap(({ plan, requests, result }) => {
    const generating = (['baseline', 'candidate'] as const).flatMap((role): Step[] => {
      const candidate = plan[role];
      if (!candidate) return [];
      const step = {
        key: `${role}/${candidate.name}`,
        name: candidate.name,
        role,
        requests: requests.filter((request) => request.role === role),
        basis: digest(cells, candidate),
        generation: role === 'baseline' ? result?.baseline : result?.response,
      };
      return [step];
    });
    const scoring = plan.metrics.map((metric, index): Step => {
      const { name } = metric;
      return {
        key: `metric/${plan.candidate?.name ?? ''}/${name}`,
        name,
        role: 'metric',
        scores: plans.length > 1 ? plan.candidate?.name : undefined,
        metric,
        requests: requests.filter((request) => request.role === 'judge' && request.name === name),
        basis: digest(cells, metric, plan.candidate, plan.baseline),
        outcome: result?.outcomes[index],
      };
    });
    return [...generating, ...scoring];
  });
  // Every plan has the same baseline.
  return [...new Map(steps.map((step) => [step.key, step])).values()];
}
