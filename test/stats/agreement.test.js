import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  agreement,
  agreementDifference,
  agreementIntervals,
} from '../../src/core/stats/agreement.js';
import { assertClose } from '../support/close.js';
import { conformanceJson, conformanceRows, describeConformance } from '../support/conformance.js';

const pairsOf = (humans, judges, scores) =>
  humans.map((human, i) => ({ human, judge: judges[i], score: scores?.[i] }));

function assertFigures({ figures }, expected) {
  for (const [key, value] of Object.entries(expected)) assertClose(figures[key], value, key);
}

function slowKendall(pairs) {
  let [balance, untiedHuman, untiedJudge] = [0, 0, 0];
  for (const a of pairs) {
    for (const b of pairs) {
      const [human, judge] = [Math.sign(a.human - b.human), Math.sign(a.judge - b.judge)];
      balance += human * judge;
      untiedHuman += human ** 2;
      untiedJudge += judge ** 2;
    }
  }
  return balance / Math.sqrt(untiedHuman * untiedJudge);
}

describe('agreement', () => {
  const graded = pairsOf(
    [1, 1, 2, 4, 4, 5, 5, 2],
    [1, 2, 2, 4, 5, 5, 4, 4],
    [1.25, 2, 2, 3.75, 4.5, 5, 4, 3.75],
  );

  it("gives what Vertex AI's evaluate_autorater does", () => {
    const result = agreement(pairsOf([1, 1, 2, 3, 3], [1, 2, 2, 3, 4]));
    assertFigures(result, { accuracy: 0.6, accuracy_balanced: 2 / 3, f1_score_balanced: 2 / 3 });
    assert.deepEqual(
      result.confusion.matrix.map((row) => row.join('')),
      ['1100', '0100', '0011', '0000'],
    );
  });

  it('takes classes from the rating, and errors and correlations from the score', () => {
    // From scikit-learn, given all five grades as labels, and SciPy.
    assertFigures(agreement(graded), {
      cohen_kappa: 1 / 3,
      cohen_kappa_quadratic: 0.8108108108108107,
      spearman: 0.8889566369846307,
      kendall_tau_b: 0.8006407690254358,
      pearson: 0.8748398267064105,
      mean_absolute_error: 4.75 / 8,
      mean_offset: 2.25 / 8,
    });
  });

  it('orders grades as numbers, and gives classes no ordered figures', () => {
    assert.deepEqual(agreement(pairsOf([10, -1], [2, -2])).confusion.labels, [-2, -1, 2, 10]);
    assert.ok(!('pearson' in agreement(pairsOf(['a', 'b'], ['b', 'a'])).figures));
  });

  it('has null for a figure that does not exist', () => {
    assert.deepEqual(new Set(Object.values(agreement([]).figures)), new Set([null]));
    const { figures } = agreement(pairsOf([0.1, 0.1, 0.1], [0.1, 0.1, 0.1]));
    for (const key of ['cohen_kappa', 'cohen_kappa_quadratic', 'pearson', 'kendall_tau_b']) {
      assert.equal(figures[key], null, key);
    }
    assert.equal(agreementIntervals(pairsOf([1], [1])).accuracy, null);
  });

  it("gives the Kendall's tau of comparing every two rows", () => {
    const grade = fc.integer({ min: -3, max: 6 });
    const property = fc.property(fc.array(fc.record({ human: grade, judge: grade })), (pairs) => {
      const expected = slowKendall(pairs);
      const actual = agreement(pairs).figures.kendall_tau_b ?? null;
      if (Number.isNaN(expected)) assert.equal(actual, null);
      else assertClose(actual, expected);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('gives the same intervals for a seed, as wide as the normal approximation', () => {
    const pairs = Array.from({ length: 400 }, (_, i) => ({ human: 1, judge: i % 5 ? 1 : 0 }));
    assertClose(agreementIntervals(pairs).accuracy, [0.761, 0.839], 'accuracy', 0.006);
    assert.deepEqual(agreementIntervals(graded, 7), agreementIntervals(graded, 7));
    assert.notDeepEqual(agreementIntervals(graded, 7), agreementIntervals(graded, 8));
  });

  it('draws the same rows for both sides of a difference', () => {
    const raised = graded.map((pair) => ({ ...pair, score: pair.score + 0.5 }));
    const { figures, intervals } = agreementDifference(graded, raised);
    assertClose(figures.mean_offset, 0.5);
    assertClose(intervals.mean_offset, [0.5, 0.5]);
    assert.deepEqual(intervals.accuracy, [0, 0]);
  });
});

describeConformance('agreement', () => {
  const pairsIn = (file, human, judge) =>
    conformanceRows(file)
      .filter((row) => row[judge] !== null)
      .map((row) => ({ human: row[human], judge: row[judge] }));

  function assertClasses(result, expected) {
    assert.equal(result.n, expected.rows);
    assertFigures(result, {
      accuracy: expected.accuracy,
      accuracy_balanced: expected.balanced_accuracy,
      f1_score_balanced: expected.f1_weighted,
      cohen_kappa: expected.cohen_kappa,
    });
    assert.deepEqual(result.confusion, {
      labels: expected.labels,
      matrix: expected.confusion_matrix,
    });
  }

  it('equals scikit-learn and SciPy on HANNA', () => {
    const file = 'calibration-pointwise.jsonl';
    const { ratings, means } = conformanceJson('expected/calibration-pointwise.summary.json');
    const pairs = pairsIn(file, 'human_rating', 'judge_rating');
    assertClasses(agreement(pairs), ratings);
    for (const key of ['cohen_kappa_quadratic', ...Object.keys(means)]) {
      assertClose(agreement(pairs).figures[key], ratings[key], key);
    }
    assertFigures(agreement(pairsIn(file, 'human_mean', 'judge_mean')), means);
    // SciPy's percentile bootstrap, from other random draws.
    assertClose(agreementIntervals(pairs).pearson, [0.4568, 0.5928], 'interval', 0.015);
  });

  it('equals scikit-learn for each LLMBar judge in each order', () => {
    const { judges } = conformanceJson('expected/calibration-pairwise.summary.json');
    assert.equal(Object.keys(judges).length, 9);
    for (const [judge, { original, swapped }] of Object.entries(judges)) {
      const of = (column) =>
        agreement(pairsIn('calibration-pairwise.jsonl', 'human_choice', column));
      assertClasses(of(`${judge}_choice`), original);
      assertClasses(of(`${judge}_choice_swapped`), swapped);
    }
  });
});
