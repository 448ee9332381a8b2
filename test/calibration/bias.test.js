import assert from 'node:assert/strict';
import { biasMeasurer } from '../../src/core/calibration/bias.js';
import { agreement } from '../../src/core/stats/agreement.js';
import { assertClose } from '../support/close.js';

const measure = (rows, best = 'high') => biasMeasurer(rows, false, best)([...rows.keys()]);

describe('the bias of a pointwise judge', () => {
  const rows = [
    [10, 1, 3],
    [20, 2, 1],
    [20, 4, 5],
    [90, 4, 2],
    [300, 5, 2],
  ].map(([length, judge, human]) => ({ lengths: [length], judge, human }));
  const spearman = (side) =>
    agreement(rows.map((row) => ({ human: row.lengths[0], judge: row[side] }))).figures.spearman;

  it("is the difference of two Spearman's correlations with length", () => {
    assertClose(measure(rows).length_correlation_judge, spearman('judge'));
    assertClose(measure(rows).length_bias, spearman('judge') - spearman('human'));
  });

  it('stays a correlation in a resample, and has no figure where nothing varies', () => {
    const resample = biasMeasurer(rows, false, 'high');
    assertClose(resample([0, 0, 4, 4, 4]).length_correlation_judge, 1);
    assert.equal(resample([1, 1, 2, 2, 2]).length_bias, null);
  });

  it('turns round where a low score is best', () => {
    assertClose(measure(rows, 'low').length_bias, spearman('human') - spearman('judge'));
  });

  it('counts pairs of samples that agree, and has no figure for one sample', () => {
    const sampled = (...scores) => [
      { ...rows[0], outcome: { samples: scores.map((score) => ({ score })) } },
    ];
    assert.equal(measure(sampled(4, 4, 4, 2, undefined)).sample_agreement, 0.5);
    assert.equal(measure(sampled(4)).sample_agreement, null);
  });
});
