// A comparison in words, the same on the page and in the terminal.
import { counted, formatCount, formatFigure, formatPercent } from '../report/format.js';
import type { Comparison, MetricComparison } from './compare.js';

/** `undecided` is a clear difference that the rows without a score could reverse. */
export type Conclusion = 'better' | 'worse' | 'unclear' | 'undecided';

const SIGNIFICANCE = 0.05;

/** `lead` is positive when the side in question is ahead. */
export function conclude(pValue: number | null, lead: number, reversible: boolean): Conclusion {
  if (pValue === null || pValue >= SIGNIFICANCE || lead === 0) return 'unclear';
  if (reversible) return 'undecided';
  return lead > 0 ? 'better' : 'worse';
}

export const CONCLUSION_WORDS: Record<Conclusion, string> = {
  better: 'better',
  worse: 'worse',
  unclear: 'no clear difference at this size',
  undecided: 'undecided: unscored rows could reverse it',
};

export const formatPValue = (p: number): string =>
  p < 0.001 ? 'p < 0.001' : `p = ${Number(p.toFixed(3))}`;

export function matchingLine({ by, matched }: Comparison['matching']): string {
  const how = {
    rows: 'the same in both runs',
    id: 'matched by id',
    inputs: 'matched by their inputs',
  };
  return `${counted(matched, 'row')}, ${how[by]}`;
}

function measureOf({ metric, test }: MetricComparison): string {
  if (test === 'sign') return 'win rate, a tie counting half';
  if (typeof metric.best === 'number') return `distance from ${metric.best}, lower is better`;
  return metric.best === 'low' ? 'mean, lower is better' : 'mean';
}

export function describeComparison(compared: MetricComparison) {
  const { test, delta, interval, pValue, adjustedPValue, better, worse, same } = compared;
  const { oneSided, betterShareInterval: share } = compared;
  const format = test === 'sign' ? formatPercent : formatFigure;
  // Rounded, a small difference would read as none.
  const precise = (size: number) => (size > 0 && size < 0.001 ? size.toPrecision(1) : format(size));
  const signed = (value: number) =>
    `${value > 0 ? '+' : value < 0 ? '-' : ''}${precise(Math.abs(value))}`;
  const [plain, holm] = [pValue, adjustedPValue].map((p) => (p === null ? '' : formatPValue(p)));
  return {
    measure: measureOf(compared),
    before: format(compared.before),
    after: format(compared.after),
    delta: delta === null ? format(null) : signed(delta),
    interval: interval?.map(signed).join(' to ') ?? '',
    test: plain ? `${test} test ${plain}${holm === plain ? '' : `, after Holm ${holm}`}` : '',
    rows: `${formatCount(better)} better, ${formatCount(worse)} worse, ${formatCount(same)} same`,
    details: [
      ...(share ? [`better in ${share.map(formatPercent).join(' to ')} of moves (95% CI)`] : []),
      ...(oneSided ? [`${counted(oneSided, 'row')} scored in one run only`] : []),
    ],
    conclusion:
      compared.pairs === 0
        ? 'no row was scored in both runs'
        : CONCLUSION_WORDS[compared.conclusion],
  };
}
