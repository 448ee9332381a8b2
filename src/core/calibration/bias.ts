// Ways in which a judge leans. Each figure is the mean of a value that a row has or lacks.
import { mean, standardDeviation } from 'simple-statistics';
import type { Outcome, Sample } from '../run/outcome.js';
import type { Best } from '../run/plan.js';
import type { LabelPair } from '../stats/agreement.js';
import type { Figures } from '../stats/bootstrap.js';

/** A row that has both a label and a verdict. One from a column of verdicts has nothing more. */
export interface Observation extends LabelPair {
  outcome?: Outcome;
  lengths?: number[];
}

type RowValues = (number | undefined)[];

/** The share of pairs of samples that agree. Pairs are of one order, so position plays no part. */
function sampleAgreement(samples: Sample[] = []): number | undefined {
  const verdict = ({ score, choice }: Sample) => score ?? choice;
  const given = samples.filter((sample) => verdict(sample) !== undefined);
  const pairs = given.flatMap((a, i) =>
    given
      .slice(i + 1)
      .flatMap((b) => (a.swapped === b.swapped ? +(verdict(a) === verdict(b)) : [])),
  );
  return pairs.length > 0 ? mean(pairs) : undefined;
}

function orderValues(rows: Observation[]): Record<string, RowValues> {
  const orders = rows.map(
    ({ outcome }) => (outcome?.status === 'chosen' && outcome.orders) || null,
  );
  return {
    position_consistency: orders.map((it) => (it ? +(it.original === it.swapped) : undefined)),
    accuracy_per_order: orders.map((it, i) => {
      const { human } = rows[i]!;
      return it ? (+(it.original === human) + +(it.swapped === human)) / 2 : undefined;
    }),
  };
}

/** Whether the longer of two responses wins; a tie is half a win. */
function longerWins(rows: Observation[], side: 'judge' | 'human'): RowValues {
  return rows.map(({ lengths: [baseline = 0, candidate = 0] = [], [side]: choice }) => {
    if (baseline === candidate) return undefined;
    return choice === 'TIE' ? 0.5 : +((choice === 'CANDIDATE') === candidate > baseline);
  });
}

/** Ranks with mean 0 and deviation 1: the mean product of two such lists is Spearman's rho. */
function standardRanks(values: number[]): number[] | undefined {
  const spans = new Map<number, [first: number, last: number]>();
  for (const [at, value] of values.toSorted((a, b) => a - b).entries()) {
    spans.set(value, [spans.get(value)?.[0] ?? at, at]);
  }
  if (spans.size < 2) return undefined;
  const ranks = values.map((value) => mean(spans.get(value)!));
  const [centre, spread] = [mean(ranks), standardDeviation(ranks)];
  return ranks.map((rank) => (rank - centre) / spread);
}

function lengthCorrelation(rows: Observation[], side: 'judge' | 'human', best: Best): RowValues {
  const merit = (grade: number) =>
    best === 'high' ? grade : best === 'low' ? -grade : -Math.abs(grade - best);
  const grades = rows.map((row) => (side === 'judge' ? (row.score ?? row.judge) : row.human));
  const merits = standardRanks((grades as number[]).map(merit));
  const lengths = standardRanks(rows.map((row) => row.lengths?.[0] ?? 0));
  return merits && lengths ? lengths.map((length, i) => length * merits[i]!) : [];
}

/** The bias figures of any draw of the rows. */
export function biasMeasurer(rows: Observation[], pairwise: boolean, best: Best) {
  const lean = (side: 'judge' | 'human') =>
    pairwise ? longerWins(rows, side) : lengthCorrelation(rows, side, best);
  const [judge, human] = [lean('judge'), lean('human')];
  const key = pairwise ? 'longer_win_rate' : 'length_correlation';
  const columns = Object.entries({
    ...(pairwise && orderValues(rows)),
    sample_agreement: rows.map(({ outcome }) => sampleAgreement(outcome?.samples)),
    [`${key}_judge`]: judge,
    [`${key}_human`]: human,
    length_bias: judge.map((value, i) => (human[i] === undefined ? undefined : value! - human[i])),
  });
  return (drawn: number[]): Figures =>
    Object.fromEntries(columns.map(([name, values]) => [name, meanAt(values, drawn)]));
}

function meanAt(values: RowValues, drawn: number[]): number | null {
  let [sum, count] = [0, 0];
  for (const row of drawn) {
    sum += values[row] ?? 0;
    count += +(values[row] !== undefined);
  }
  return count > 0 ? sum / count : null;
}
