// What an outcome means on its metric's scale.
import type { Bin } from '../stats/types.js';
import type { Outcome, Scored } from './outcome.js';
import type { Condition, Metric, Scale } from './plan.js';

// A mean of exactly 4.2 can come out a rounding error below it.
const TOLERANCE = 1e-9;

export function meets(figure: number, { operator, value }: Condition): boolean {
  const equal = Math.abs(figure - value) <= TOLERANCE;
  if (operator === '==' || operator === '!=') return equal === (operator === '==');
  if (equal) return operator.endsWith('=');
  return operator.startsWith('>') === figure > value;
}

/** The grades of a listed scale, ascending. */
export function gradesOf(scale: Scale | undefined): number[] | undefined {
  if (!scale || scale.kind === 'range') return undefined;
  const grades = scale.kind === 'list' ? scale.values : Object.values(scale.words);
  return [...new Set(grades)].sort((a, b) => a - b);
}

export function boundsOf(scale: Scale): [min: number, max: number] {
  if (scale.kind === 'range') return [scale.min, scale.max];
  const grades = gradesOf(scale) ?? [];
  return [Math.min(...grades), Math.max(...grades)];
}

export const isBinary = (scale: Scale | undefined): boolean => gradesOf(scale)?.join() === '0,1';

/** Without a `pass`, only a lost pair or the worse of two grades is plainly a failure. */
export const canFail = ({ pass, kind, scale }: Metric): boolean =>
  pass !== undefined || kind === 'pairwise' || gradesOf(scale)?.length === 2;

/** The rating on a listed scale, where a mean such as 3.75 is no grade; otherwise the score. */
export function gradeOf({ scale }: Metric, { score, rating }: Scored): number {
  return scale && scale.kind !== 'range' ? (rating ?? score) : score;
}

export const distanceOf = (best: number, outcome: Scored): number =>
  outcome.distance ?? Math.abs(outcome.score - best);

/** Undefined when the metric has no `pass` or the row has no score. */
export function passes(metric: Metric, outcome: Outcome): boolean | undefined {
  if (!metric.pass || outcome.status !== 'scored') return undefined;
  return meets(gradeOf(metric, outcome), metric.pass);
}

/** From 0 (worst) to 1 (best). Undefined when the row has no score or the metric no scale. */
export function goodness({ scale, best }: Metric, outcome: Outcome): number | undefined {
  if (outcome.status === 'chosen') return { BASELINE: 0, TIE: 0.5, CANDIDATE: 1 }[outcome.choice];
  if (outcome.status === 'unscored' || !scale) return undefined;
  const [min, max] = boundsOf(scale);
  const ideal = best === 'high' ? max : best === 'low' ? min : best;
  const farthest = Math.max(ideal - min, max - ideal);
  return farthest > 0 ? Math.max(0, 1 - distanceOf(ideal, outcome) / farthest) : 1;
}

/** The index of the bin that holds a grade (see `gradeOf`). The last bin includes its upper end. */
export function binOf(bins: readonly Bin[], grade: number): number {
  let index = bins.length - 1;
  while (index > 0 && grade < (bins[index] as Bin).from - TOLERANCE) index--;
  return index;
}

export function isOnScale(score: number, scale: Scale): boolean {
  if (scale.kind === 'range') return score >= scale.min && score <= scale.max;
  return gradesOf(scale)?.includes(score) === true;
}

/** As the `scale` key of a file. */
export function writtenScale(scale: Scale): number[] | Record<string, number> {
  if (scale.kind === 'range') return { min: scale.min, max: scale.max };
  return scale.kind === 'list' ? scale.values : scale.words;
}

/** What a scale takes, as a phrase such as `one of 1, 2, 3`. */
export function allowedOn(
  scale: Scale | undefined,
  spell: (grade: string | number) => string = String,
): string {
  if (!scale) return 'a number';
  if (scale.kind === 'range') return `a number from ${scale.min} to ${scale.max}`;
  const grades = scale.kind === 'list' ? scale.values : Object.keys(scale.words);
  return `one of ${grades.map(spell).join(', ')}`;
}
