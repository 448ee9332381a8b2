// Thresholds on agreement, so that a build fails when a judge drifts from its labels.
import { CONDITION, parseCondition } from '../core/files/condition.js';
import { problemError } from '../core/problem.js';
import { meets } from '../core/run/grading.js';
import type { Threshold } from '../core/run/plan.js';
import type { ThresholdResult } from '../core/run/thresholds.js';
import { didYouMean, likelyNames } from '../core/template/names.js';
import type { Report } from './calibrate-report.js';

export function parseThreshold(text: string): Threshold {
  const [, key, condition = ''] = /^([^<>=!]+)(.*)$/s.exec(text.trim()) ?? [];
  if (key && CONDITION.test(condition)) {
    return { key: key.trim(), condition: parseCondition(condition) };
  }
  const message = `--threshold takes a figure and a comparison in quotes, such as "cohen_kappa >= 0.6", not "${text}".`;
  throw problemError('bad-threshold', message);
}

/** A key with no `METRIC/` holds for each metric that has the figure. One that is null is missed. */
export function checkAgreement(
  reports: Report[],
  { key, condition }: Threshold,
): ThresholdResult[] {
  const all = reports.flatMap(({ name, calibration: { n, figures, leftOut } }) =>
    Object.entries<number | null>({ n, ...figures }).map(([figure, value]) => {
      const isMet = value !== null && meets(value, condition);
      const verdict = !isMet ? 'missed' : leftOut.unscored ? 'incomplete' : 'met';
      return { figure, key: `${name}/${figure}`, condition, value, verdict } as const;
    }),
  );
  const spelt = (each: (typeof all)[number]) => (key.includes('/') ? each.key : each.figure);
  const results = all.filter((each) => spelt(each) === key);
  if (results.length > 0) return results;
  const known = [...new Set(all.map(spelt))];
  const advice = didYouMean(likelyNames(key, known)[0]) || ` There are ${known.join(', ')}.`;
  throw problemError(
    'bad-threshold',
    `There is no figure "${key}" to set a threshold on.${advice}`,
  );
}
