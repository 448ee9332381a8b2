import { bootstrap, type Figures } from './bootstrap.js';
import { ConfusionCounts } from './confusion.js';
import { correlations, covariance, weightedMean, type Weights } from './correlation.js';
import type { Interval } from './intervals.js';

/** Numbers are grades of an ordered scale; texts are classes. */
export type Label = number | string;

export interface LabelPair {
  human: Label;
  /** The judge's rating or choice. */
  judge: Label;
  /** The mean of the judge's samples, for errors and correlations. The rating, if absent. */
  score?: number;
}

export interface Agreement {
  n: number;
  figures: Figures;
  /** Rows are the human's labels. Undefined when there are too many labels to show. */
  confusion: { labels: Label[]; matrix: number[][] } | undefined;
}

const compareLabels = (a: Label, b: Label) => (a < b ? -1 : Number(a > b));

function confusionOf(pairs: readonly LabelPair[], weights?: Weights): ConfusionCounts<Label> {
  const counts = new ConfusionCounts<Label>();
  pairs.forEach(({ human, judge }, i) => {
    if (weights?.[i] !== 0) counts.add(human, judge, weights?.[i]);
  });
  return counts;
}

function orderedFigures(pairs: LabelPair[]): ((weights: Weights) => Figures) | undefined {
  const isOrdered = ({ human, judge }: LabelPair) =>
    typeof human === 'number' && typeof judge === 'number';
  if (pairs.length === 0 || !pairs.every(isOrdered)) return undefined;
  const humans = pairs.map(({ human }) => human as number);
  const ratings = pairs.map(({ judge }) => judge as number);
  const scores = pairs.map(({ score }, i) => score ?? ratings[i]!);
  const correlate = correlations(humans, scores);
  return (weights) => {
    // Distances are between the grades themselves, so a grade that nobody gave still has its width.
    const squaredError = weightedMean(weights, (i) => (ratings[i]! - humans[i]!) ** 2);
    const chanceError = squaredError + 2 * covariance(weights, humans, ratings);
    return {
      cohen_kappa_quadratic: chanceError > 1e-20 ? 1 - squaredError / chanceError : null,
      ...correlate(weights),
      mean_absolute_error: weightedMean(weights, (i) => Math.abs(scores[i]! - humans[i]!)),
      mean_offset: weightedMean(weights, (i) => scores[i]! - humans[i]!),
    };
  };
}

/** Figures for any draw of the rows. Equal pairs are merged, since a scale allows only a few. */
function measurer(pairs: readonly LabelPair[]): (rows: Iterable<number>) => Figures {
  const distinct: LabelPair[] = [];
  const places = new Map<string, number>();
  const placeOf = pairs.map((pair) => {
    const key = JSON.stringify([pair.human, pair.judge, pair.score]);
    if (!places.has(key)) places.set(key, distinct.push(pair) - 1);
    return places.get(key)!;
  });
  const ordered = orderedFigures(distinct);
  return (rows) => {
    const weights = distinct.map(() => 0);
    for (const row of rows) weights[placeOf[row]!]!++;
    const counts = confusionOf(distinct, weights);
    return {
      accuracy: counts.accuracy(),
      accuracy_balanced: counts.balancedAccuracy(),
      f1_score_balanced: counts.weightedF1(),
      cohen_kappa: counts.kappa(),
      ...ordered?.(weights),
    };
  };
}

export const agreement = (pairs: readonly LabelPair[]): Agreement => ({
  n: pairs.length,
  figures: measurer(pairs)(pairs.keys()),
  confusion: confusionOf(pairs).matrix(compareLabels),
});

export const agreementIntervals = (pairs: readonly LabelPair[], seed?: number) =>
  bootstrap(pairs.length, measurer(pairs), seed);

/** Each figure of `after` less that of `before`. Both lists hold the same rows in the same order. */
export function agreementDifference(
  before: readonly LabelPair[],
  after: readonly LabelPair[],
  seed?: number,
): { figures: Figures; intervals: Record<string, Interval | null> } {
  const [measureBefore, measureAfter] = [measurer(before), measurer(after)];
  const differences = (rows: number[]): Figures => {
    const from = measureBefore(rows);
    return Object.fromEntries(
      Object.entries(measureAfter(rows)).map(([key, to]) => [
        key,
        to === null || from[key] == null ? null : to - from[key],
      ]),
    );
  };
  return {
    figures: differences([...before.keys()]),
    intervals: bootstrap(before.length, differences, seed),
  };
}
