import assert from 'node:assert/strict';
import { combineSamples } from '../../src/core/judge/combine.js';
import { list, pairwise, pointwise } from './metrics.js';

const failed = { error: 'No verdict.', raw: '?' };

const scored = (scores, more) =>
  combineSamples(
    pointwise(more),
    scores.map((score, index) => (score === null ? failed : { score, explanation: `#${index}` })),
  );

/** One letter a sample, in alternating orders: Baseline, Candidate, Tie, or `-` for no verdict. */
function chosen(letters, flipEnabled = true) {
  const samples = [...letters].map((letter, index) => {
    const choice = { B: 'BASELINE', C: 'CANDIDATE', T: 'TIE' }[letter];
    const sample = choice ? { choice, explanation: `#${index}` } : failed;
    return { ...sample, swapped: flipEnabled && index % 2 === 1 };
  });
  return combineSamples(pairwise({ flipEnabled }), samples);
}

describe('combining scores', () => {
  it('gives the mean, the most frequent sample and an explanation of that sample', () => {
    const { score, rating, explanation, samples } = scored([5, 4, 4, 4]);
    assert.deepEqual([score, rating, explanation, samples.length], [4.25, 4, '#1', 4]);
  });

  it('breaks a tie for the rating by nearness to the mean, then by order', () => {
    assert.equal(scored([1, 5, 4]).rating, 4);
    assert.equal(scored([5, 4, 4, 5]).rating, 5);
    assert.equal(scored([0.1, 0.2], { scale: undefined }).rating, 0.1);
  });

  it('keeps the mean of equal samples exact', () => {
    assert.equal(scored([0.7, 0.7, 0.7], { scale: undefined }).score, 0.7);
  });

  it('does not let opposite faults average to perfect', () => {
    const { score, distance } = scored([-2, 2], { scale: list(-2, -1, 0, 1, 2), best: 0 });
    assert.deepEqual([score, distance], [0, 2]);
  });

  it('is unsure of samples that are far apart, or on both sides of the pass mark', () => {
    assert.equal(scored([4, 5]).unsure, undefined);
    assert.equal(scored([3, 5]).unsure, true);
    assert.equal(scored([1, 1, 1, 0], { scale: list(0, 1) }).unsure, true);
    assert.equal(scored([3, 4], { pass: { operator: '>=', value: 4 } }).unsure, true);
  });

  it('marks a row with fewer verdicts than samples, and leaves one with none unscored', () => {
    const { score, incomplete } = scored([5, null]);
    assert.deepEqual([score, incomplete], [5, true]);
    assert.equal(scored([5, 5]).incomplete, undefined);
    assert.deepEqual(scored([null]), {
      status: 'unscored',
      reason: 'No verdict.',
      samples: [failed],
    });
  });
});

describe('combining choices', () => {
  const cases = [
    ['CCCC', 'CANDIDATE', undefined],
    ['BBBT', 'BASELINE', undefined],
    ['CCCB', 'CANDIDATE', true],
    ['CT', 'CANDIDATE', true],
    ['BCBC', 'TIE', true],
    ['TTTT', 'TIE', undefined],
    ['TTTC', 'TIE', true],
    ['BCB-B-', 'TIE', true],
  ];
  for (const [letters, choice, unsure] of cases) {
    it(`makes ${choice} of ${letters}`, () => {
      const outcome = chosen(letters);
      assert.deepEqual([outcome.choice, outcome.unsure], [choice, unsure]);
    });
  }

  it('records what each order gave, and says when that decided a tie', () => {
    const { orders, explanation } = chosen('BC');
    assert.deepEqual(orders, { original: 'BASELINE', swapped: 'CANDIDATE' });
    assert.match(explanation, /changed places/);
  });

  it('explains with a sample that agrees, and says if its letters are swapped', () => {
    assert.equal(chosen('BCCC').explanation, '#2');
    assert.equal(chosen('TC').explanation, '(With A and B swapped.) #1');
  });

  it('leaves a row unscored when one order has no verdict', () => {
    assert.equal(chosen('C-C-').reason, 'No verdict in the swapped order. No verdict.');
  });

  it('needs no second order when flipping is off', () => {
    const { choice, orders, incomplete } = chosen('C-C', false);
    assert.deepEqual([choice, orders, incomplete], ['CANDIDATE', undefined, true]);
  });
});
