// The distributions are slow to load, so a plain run should not import this file.
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { meanInterval, type Interval } from './intervals.js';
import type { Moments } from './moments.js';

/** Null where there are too few pairs. Every p-value here is two-sided. */
export interface PairedTest {
  delta: number | null;
  interval: Interval | null;
  pValue: number | null;
}

/** Student's test on the differences, one per pair. */
export function pairedT({ count, mean, std }: Moments): PairedTest {
  if (mean === null || std === null) return { delta: mean, interval: null, pValue: null };
  // Equal differences have no t statistic, and two of them must not pass for certainty.
  const pValue =
    std === 0
      ? signTest(mean === 0 ? 0 : count, 0)
      : 2 * tCdf((-Math.abs(mean) * Math.sqrt(count)) / std, count - 1);
  return { delta: mean, interval: meanInterval(mean, std, count), pValue };
}

/** The exact p-value, with ties left out. On the rows where a 0/1 score moved, it is McNemar's. */
export const signTest = (wins: number, losses: number): number =>
  Math.min(1, 2 * binomialCdf(Math.min(wins, losses), wins + losses, 0.5));

/** Holm's adjusted p-values, in the order given. A null is not counted as a test. */
export function holm(pValues: readonly (number | null)[]): (number | null)[] {
  const ascending = pValues.filter((p) => p !== null).sort((a, b) => a - b);
  let highest = 0;
  const adjusted = ascending.map(
    (p, rank) => (highest = Math.min(1, Math.max(highest, p * (ascending.length - rank)))),
  );
  return pValues.map((p) => (p === null ? null : adjusted[ascending.indexOf(p)]!));
}
