import { boundsOf, passes } from '../run/grading.js';
import { unscored, type Choice, type Outcome, type Sample } from '../run/outcome.js';
import type { JudgeMetric, PairwiseMetric, PointwiseMetric, Scale } from '../run/plan.js';

/** Neighbouring grades of five are ordinary noise; anything wider is disagreement. */
const TOLERATED_SPREAD = 0.25;
const ROUNDING = 1e-9;

const firstError = (samples: Sample[]): string => samples[0]?.error ?? '';

const meanOf = (values: number[]): number =>
  values.reduce((total, value) => total + value) / values.length;

function scaleWidth(scale: Scale | undefined, scores: number[]): number {
  if (!scale) return Math.max(...scores.map(Math.abs));
  const [min, max] = boundsOf(scale);
  return max - min;
}

/** The most frequent score; among equals the nearest to the mean, then the earliest. */
function ratingOf(scores: number[], mean: number): number {
  const frequency = (score: number) => scores.filter((other) => other === score).length;
  return scores.reduce((best, score) => {
    const lead = frequency(score) - frequency(best);
    const nearer = Math.abs(score - mean) < Math.abs(best - mean) - ROUNDING;
    return lead > 0 || (lead === 0 && nearer) ? score : best;
  });
}

function combineScores(metric: PointwiseMetric, samples: Sample[]): Outcome {
  const scores = samples.flatMap(({ score }) => score ?? []);
  if (scores.length === 0) return unscored(firstError(samples));
  const [lowest, highest] = [Math.min(...scores), Math.max(...scores)];
  // Rounding must not move the mean of three 0.7s off 0.7, and so below a pass mark.
  const score = Math.min(Math.max(meanOf(scores), lowest), highest);
  const { best } = metric;
  const rating = ratingOf(scores, score);
  const grades = new Set(scores.map((one) => passes(metric, { status: 'scored', score: one })));
  const tolerance = TOLERATED_SPREAD * scaleWidth(metric.scale, scores) + ROUNDING;
  return {
    status: 'scored',
    score,
    rating,
    ...(typeof best === 'number' && {
      distance: meanOf(scores.map((one) => Math.abs(one - best))),
    }),
    explanation: samples.find((sample) => sample.score === rating)?.explanation,
    ...((highest - lowest > tolerance || grades.size > 1) && { unsure: true }),
  };
}

/** Each order has equal weight, however many of its samples gave a verdict. */
function vote(...orders: Sample[][]): Choice {
  const share = (choice: Choice) =>
    meanOf(orders.map((order) => meanOf(order.map((one) => Number(one.choice === choice)))));
  const lead = share('CANDIDATE') - share('BASELINE');
  if (Math.abs(lead) < ROUNDING || share('TIE') > 0.5 + ROUNDING) return 'TIE';
  return lead > 0 ? 'CANDIDATE' : 'BASELINE';
}

function explainChoice(choice: Choice, votes: Sample[], changedWithOrder: boolean) {
  const agreeing = votes.filter((sample) => sample.choice === choice);
  const sample = agreeing.find(({ swapped }) => !swapped) ?? agreeing[0];
  if (sample?.swapped) return `(With A and B swapped.) ${sample.explanation}`;
  if (sample) return sample.explanation;
  return changedWithOrder
    ? 'The verdict changed when the two responses changed places.'
    : 'The samples split evenly between the two responses.';
}

function combineChoices(metric: PairwiseMetric, samples: Sample[]): Outcome {
  const hasVerdict = ({ choice }: Sample) => choice !== undefined;
  const votes = samples.filter(hasVerdict);
  if (votes.length === 0) return unscored(firstError(samples));
  const original = votes.filter(({ swapped }) => !swapped);
  const swapped = votes.filter(({ swapped }) => swapped);
  if (metric.flipEnabled && (original.length === 0 || swapped.length === 0)) {
    const cause = firstError(samples.filter((sample) => !hasVerdict(sample)));
    return unscored(`No verdict in the ${swapped.length ? 'original' : 'swapped'} order. ${cause}`);
  }

  const orders = metric.flipEnabled && { original: vote(original), swapped: vote(swapped) };
  const choice = orders ? vote(original, swapped) : vote(original);
  const changedWithOrder = orders && orders.original !== orders.swapped;
  const given = new Set(votes.map((sample) => sample.choice));
  const dissent = votes.filter((sample) => sample.choice !== choice).length;
  const split = (given.has('CANDIDATE') && given.has('BASELINE')) || dissent * 2 >= votes.length;
  return {
    status: 'chosen',
    choice,
    ...(orders && { orders }),
    explanation: explainChoice(choice, votes, changedWithOrder),
    ...((changedWithOrder || split) && { unsure: true }),
  };
}

export function combineSamples(metric: JudgeMetric, samples: Sample[]): Outcome {
  const outcome =
    metric.kind === 'pairwise' ? combineChoices(metric, samples) : combineScores(metric, samples);
  const incomplete = outcome.status !== 'unscored' && samples.some(({ error }) => error);
  return { ...outcome, ...(incomplete && { incomplete }), samples };
}
