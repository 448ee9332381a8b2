/** How often each point counts. A bootstrap changes only these, so nothing is sorted twice. */
export type Weights = readonly number[];

export function weightedMean(weights: Weights, value: (point: number) => number): number {
  let sum = 0;
  let total = 0;
  weights.forEach((weight, point) => {
    sum += weight * value(point);
    total += weight;
  });
  return sum / total;
}

export function covariance(weights: Weights, xs: number[], ys: number[]): number {
  const meanX = weightedMean(weights, (i) => xs[i]!);
  const meanY = weightedMean(weights, (i) => ys[i]!);
  return weightedMean(weights, (i) => (xs[i]! - meanX) * (ys[i]! - meanY));
}

const withinOne = (value: number) => Math.max(-1, Math.min(1, value));

const pearson = (weights: Weights, xs: number[], ys: number[]) =>
  withinOne(
    covariance(weights, xs, ys) /
      Math.sqrt(covariance(weights, xs, xs) * covariance(weights, ys, ys)),
  );

/** Each value's place among the distinct values. */
function levelsOf(values: number[]): number[] {
  const distinct = [...new Set(values)].sort((a, b) => a - b);
  const levels = new Map(distinct.map((value, level) => [value, level]));
  return values.map((value) => levels.get(value)!);
}

function ranking(weights: Weights, levels: number[]) {
  const sizes = levels.map(() => 0);
  levels.forEach((level, point) => (sizes[level]! += weights[point]!));
  let below = 0;
  let untiedPairs = 0;
  const midranks = sizes.map((size) => {
    untiedPairs += size * below;
    below += size;
    return below - size / 2;
  });
  return { ranks: levels.map((level) => midranks[level]!), untiedPairs };
}

/** Concordant pairs less discordant ones, in n log n by a Fenwick tree over the levels of y. */
function concordance(weights: Weights, byX: number[], xLevels: number[], yLevels: number[]) {
  const tree = new Float64Array(byX.length + 1);
  const weightBelow = (level: number) => {
    let sum = 0;
    for (let at = level; at > 0; at -= at & -at) sum += tree[at]!;
    return sum;
  };
  let balance = 0;
  let entered = 0;
  for (const point of byX) {
    for (; xLevels[byX[entered]!]! < xLevels[point]!; entered++) {
      const left = byX[entered]!;
      for (let at = yLevels[left]! + 1; at < tree.length; at += at & -at) {
        tree[at]! += weights[left]!;
      }
    }
    const above = weightBelow(byX.length) - weightBelow(yLevels[point]! + 1);
    balance += weights[point]! * (weightBelow(yLevels[point]!) - above);
  }
  return balance;
}

/** SciPy's three correlations. None exists when one side never varies. */
export function correlations(xs: number[], ys: number[]) {
  const xLevels = levelsOf(xs);
  const yLevels = levelsOf(ys);
  const byX = [...xs.keys()].sort((a, b) => xs[a]! - xs[b]!);
  return (weights: Weights) => {
    const x = ranking(weights, xLevels);
    const y = ranking(weights, yLevels);
    const pairs = Math.sqrt(x.untiedPairs * y.untiedPairs);
    if (pairs === 0) return { spearman: null, kendall_tau_b: null, pearson: null };
    return {
      spearman: pearson(weights, x.ranks, y.ranks),
      kendall_tau_b: withinOne(concordance(weights, byX, xLevels, yLevels) / pairs),
      pearson: pearson(weights, xs, ys),
    };
  };
}
