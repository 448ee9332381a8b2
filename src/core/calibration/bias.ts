// Ways in which a judge leans.
import { mean, sampleCorrelation } from 'simple-statistics';
import type { Outcome, Sample } from '../run/outcome.js';
import type { Best } from '../run/plan.js';
import type { LabelPair } from '../stats/agreement.js';
import type { Figures } from '../stats/bootstrap.js';

/** A row that has both a label and a verdict. One from a column of verdicts has nothing more. */
export interface Observation extends LabelPair {
  outcome?: Outcome;
  lengths?: number[];
}

type Side = 'judge' | 'human';
type RowValues = (number | undefined)[];
type Measure = (drawn: number[]) => number | null;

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
function longerWins(rows: Observation[], side: Side): RowValues {
  return rows.map(({ lengths: [baseline = 0, candidate = 0] = [], [side]: choice }) => {
    if (baseline === candidate) return undefined;
    return choice === 'TIE' ? 0.5 : +((choice === 'CANDIDATE') === candidate > baseline);
  });
}

/** Equal values share the mean of their ranks. */
function ranksOf(values: number[]): number[] {
  const spans = new Map<number, [first: number, last: number]>();
  for (const [at, value] of values.toSorted((a, b) => a - b).entries()) {
    spans.set(value, [spans.get(value)?.[0] ?? at, at]);
  }
  return values.map((value) => mean(spans.get(value)!));
}

/** Spearman's rho of length and merit. A resample keeps the ranks, which spares it a sort. */
function lengthCorrelation(rows: Observation[], side: Side, best: Best): Measure {
  const merit = (grade: number) =>
    best === 'high' ? grade : best === 'low' ? -grade : -Math.abs(grade - best);
  const grades = rows.map((row) => (side === 'judge' ? (row.score ?? row.judge) : row.human));
  const merits = ranksOf((grades as number[]).map(merit));
  const lengths = ranksOf(rows.map((row) => row.lengths?.[0] ?? 0));
  return (drawn) => {
    const at = (ranks: number[]) => drawn.map((row) => ranks[row]!);
    const rho = drawn.length > 1 ? sampleCorrelation(at(lengths), at(merits)) : NaN;
    return Number.isFinite(rho) ? Math.max(-1, Math.min(1, rho)) : null;
  };
}

/** The bias figures of any draw of the rows. */
export function biasMeasurer(rows: Observation[], pairwise: boolean, best: Best) {
  const lean = (side: Side): Measure =>
    pairwise ? meanAt.bind(null, longerWins(rows, side)) : lengthCorrelation(rows, side, best);
  const leans = [lean('judge'), lean('human')];
  const key = pairwise ? 'longer_win_rate' : 'length_correlation';
  const shares = Object.entries({
    ...(pairwise && orderValues(rows)),
    sample_agreement: rows.map(({ outcome }) => sampleAgreement(outcome?.samples)),
  });
  return (drawn: number[]): Figures => {
    const [judge = null, human = null] = leans.map((measure) => measure(drawn));
    return {
      ...Object.fromEntries(shares.map(([name, values]) => [name, meanAt(values, drawn)])),
      [`${key}_judge`]: judge,
      [`${key}_human`]: human,
      length_bias: judge === null || human === null ? null : judge - human,
    };
  };
}

function meanAt(values: RowValues, drawn: number[]): number | null {
  let [sum, count] = [0, 0];
  for (const row of drawn) {
    sum += values[row] ?? 0;
    count += +(values[row] !== undefined);
  }
  return count > 0 ? sum / count : null;
}
