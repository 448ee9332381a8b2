import { boundsOf, isBinary } from '../run/grading.js';
import type { Metric } from '../run/plan.js';
import { Moments } from '../stats/moments.js';
import type { RunSet } from './run-set.js';
import type { ScoreColumn } from './score-column.js';

export type Test = 'paired t' | 'McNemar' | 'sign';

/** Two runs of a set, by their indexes: B is measured against A. */
export type Sides = [a: number, b: number];

function testFor(columns: ScoreColumn[]): Test {
  const allOrNothing = (column: ScoreColumn) =>
    column.metric.scale
      ? isBinary(column.metric.scale)
      : column.grades.every((grade) => grade === 0 || grade === 1);
  const [{ metric }] = columns as [ScoreColumn];
  if (metric.kind === 'pairwise') return 'sign';
  return typeof metric.best === 'string' && columns.every(allOrNothing) ? 'McNemar' : 'paired t';
}

/** The least and the most that a row could have had; without a scale, that any row did have. */
function limitsOf({ kind, scale, best }: Metric, seen: [number, number]): [number, number] {
  if (kind === 'pairwise') return [0, 1];
  if (!scale) return seen;
  const [min, max] = boundsOf(scale);
  return typeof best === 'number' ? [0, Math.max(best - min, max - best)] : [min, max];
}

/** A mean of the same samples in another order can differ in its last bits. */
const NOISE = 1e-12;

/** One metric's scores in the rows that two runs share. */
export function pairScores(set: RunSet, sides: Sides, name: string) {
  const [a, b] = sides.map((run) => set.runs[run]!.column(name)) as [ScoreColumn, ScoreColumn];
  const test = testFor([a, b]);
  const direction = b.metric.kind === 'pairwise' || b.metric.best === 'high' ? 1 : -1;
  const valueOf = (column: ScoreColumn, own: number) =>
    column.isScored(own) ? (test === 'McNemar' ? column.grades : column.values)[own] : undefined;

  const [before, after, differences] = [new Moments(), new Moments(), new Moments()];
  const [onlyA, onlyB] = [new Moments(), new Moments()];
  const seen: [number, number] = [Infinity, -Infinity];
  /** Positive where B is better. */
  const moves: { position: number; gain: number }[] = [];
  for (let position = 0; position < set.rowCount; position++) {
    const [inA, inB] = [set.positionIn(sides[0], position), set.positionIn(sides[1], position)];
    if (inA < 0 || inB < 0) continue;
    const [x, y] = [valueOf(a, inA), valueOf(b, inB)];
    seen[0] = Math.min(seen[0], x ?? Infinity, y ?? Infinity);
    seen[1] = Math.max(seen[1], x ?? -Infinity, y ?? -Infinity);
    if (x !== undefined && y !== undefined) {
      const difference = Math.abs(y - x) > NOISE * Math.abs(x) ? y - x : 0;
      before.add(x);
      after.add(y);
      differences.add(difference);
      if (difference !== 0) moves.push({ position, gain: direction * difference });
    } else if (x !== undefined) onlyA.add(x);
    else if (y !== undefined) onlyB.add(y);
  }

  // The total difference, had each missing score gone as far against its sign as a score can.
  const total = ({ mean, count }: Moments) => (mean ?? 0) * count;
  const sign = Math.sign(total(differences));
  const [min, max] = limitsOf(b.metric, seen);
  const [missingA, missingB] = sign > 0 ? [max, min] : [min, max];
  const adverse =
    total(differences) +
    (onlyA.count * missingB - total(onlyA)) +
    (total(onlyB) - onlyB.count * missingA);

  return {
    metric: b.metric,
    test,
    direction,
    before,
    after,
    differences,
    moves,
    oneSided: onlyA.count + onlyB.count,
    reversible: Math.sign(adverse) !== sign,
  };
}
