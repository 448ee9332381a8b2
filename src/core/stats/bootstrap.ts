import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { quantile } from 'simple-statistics';
import type { Interval } from './intervals.js';

export type Figures = Record<string, number | null>;

const RESAMPLES = 1000;

/**
 * Percentile intervals for figures over `rowCount` rows. `figuresOf` is given the positions of the
 * rows drawn. A figure that over a tenth of the resamples lack has no interval.
 */
export function bootstrap(
  rowCount: number,
  figuresOf: (drawn: number[]) => Figures,
  seed = 0,
): Record<string, Interval | null> {
  const random = mersenne(seed);
  const rows = Array.from({ length: rowCount }, (_, row) => row);
  const resamples = Array.from({ length: rowCount < 2 ? 0 : RESAMPLES }, () =>
    figuresOf(rows.map(() => uniformInt(random, 0, rowCount - 1))),
  );
  return Object.fromEntries(
    Object.keys(figuresOf(rows)).map((key) => {
      const values = resamples.flatMap((figures) => figures[key] ?? []);
      const isCommon = values.length >= 0.9 * RESAMPLES;
      return [key, isCommon ? (quantile(values, [0.025, 0.975]) as Interval) : null];
    }),
  );
}
