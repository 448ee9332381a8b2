import { pairScores, type Sides } from './paired-scores.js';
import type { RunSet } from './run-set.js';
import { tableRows } from './table-rows.js';
import type { TableRow } from './types.js';

export type MovedRows = Record<'worse' | 'better', TableRow[]>;

/** The rows on which B fell furthest behind A, and those on which it gained most. */
export async function movedRows(
  set: RunSet,
  sides: Sides,
  metric: string,
  count: number,
): Promise<MovedRows> {
  await set.readScores();
  const { moves } = pairScores(set, sides, metric);
  const furthest = (sign: number) => {
    const moved = moves.filter(({ gain }) => Math.sign(gain) === sign);
    const most = moved.sort((a, b) => sign * (b.gain - a.gain)).slice(0, count);
    return tableRows(
      set,
      most.map(({ position }) => position),
      {},
    );
  };
  return { worse: await furthest(-1), better: await furthest(1) };
}
