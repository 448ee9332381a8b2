import assert from 'node:assert/strict';
import { goodness, meets } from '../../src/core/run/grading.js';
import { Summariser } from '../../src/core/stats/summary.js';

const list = (...values) => ({ kind: 'list', values });
const scored = (score, more) => ({ status: 'scored', score, ...more });

function summarise(metric, outcomes) {
  const summariser = new Summariser({ name: 'm', kind: 'pointwise', best: 'high', ...metric });
  for (const outcome of outcomes) summariser.add(outcome);
  return summariser.summary();
}

const rounded = (figures, ...keys) => keys.map((key) => Number(figures[key].toFixed(4)));

describe('summaries', () => {
  it('give a t interval over the scored rows', () => {
    const outcomes = [scored(2), scored(4), scored(5), { status: 'unscored', reason: 'blocked' }];
    const { figures } = summarise({ scale: list(1, 2, 3, 4, 5) }, outcomes);
    assert.deepEqual(
      rounded(figures, 'mean', 'std', 'ci95_low', 'ci95_high', 'scored', 'unscored'),
      [3.6667, 1.5275, -0.1279, 7.4612, 3, 1],
    );
  });

  it("give Wilson's interval for a proportion, which a judge with no scale is not known to be", () => {
    const ones = [1, 1, 1, 1].map((it) => scored(it));
    const intervalOf = (metric) =>
      rounded(summarise(metric, ones).figures, 'ci95_low', 'ci95_high');
    assert.deepEqual(intervalOf({ scale: list(0, 1) }), [0.5101, 1]);
    assert.deepEqual(intervalOf({ kind: 'code' }), [0.5101, 1]);
    assert.deepEqual(intervalOf({}), [1, 1]);
  });

  it('pass and bin by the rating on a listed scale, and by the score on a range', () => {
    const pass = { operator: '>=', value: 4 };
    const outcomes = [scored(3.75, { rating: 4 })];
    const listed = summarise({ scale: list(3, 4, 5), pass }, outcomes);
    assert.deepEqual(
      [listed.figures.pass_rate, listed.histogram.map((it) => it.count)],
      [1, [0, 1, 0]],
    );
    const ranged = summarise({ scale: { kind: 'range', min: 0, max: 5 }, pass }, outcomes);
    assert.deepEqual([ranged.figures.pass_rate, ranged.histogram[7].count], [0, 1]);
  });

  it('do not let opposite faults average to perfect', () => {
    const metric = { scale: list(-2, -1, 0, 1, 2), best: 0 };
    const { figures } = summarise(metric, [scored(-2), scored(2), scored(0, { distance: 2 })]);
    assert.deepEqual([figures.mean, figures.mean_distance], [0, 2]);
    assert.deepEqual(
      [-2, 0, 1].map((it) => goodness(metric, scored(it))),
      [0, 1, 0.5],
    );
  });

  it('divide win rates by the rows that have a verdict', () => {
    const chosen = (choice, original, swapped) => ({
      status: 'chosen',
      choice,
      orders: { original, swapped },
    });
    const { figures } = summarise({ kind: 'pairwise' }, [
      chosen('CANDIDATE', 'CANDIDATE', 'CANDIDATE'),
      chosen('TIE', 'BASELINE', 'CANDIDATE'),
      { status: 'unscored', reason: 'blocked' },
    ]);
    const keys = [
      'candidate_model_win_rate',
      'baseline_model_win_rate',
      'tie_rate',
      'position_consistency',
    ];
    assert.deepEqual(rounded(figures, ...keys), [0.5, 0, 0.5, 0.5]);
  });

  it('meet a bound that only rounding misses', () => {
    assert.equal(meets(0.1 + 0.2, { operator: '<=', value: 0.3 }), true);
    assert.equal(meets(0.1 + 0.2, { operator: '>', value: 0.3 }), false);
  });
});
