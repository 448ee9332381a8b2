import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import assert from 'node:assert/strict';
import { meanInterval, wilsonInterval } from '../../src/core/stats/intervals.js';
import { assertClose } from '../support/close.js';
import { momentsOf } from './moments-of.js';

describe('intervals', () => {
  it("uses Student's quantile at every size", () => {
    for (const n of [...Array.from({ length: 300 }, (_, i) => i + 2), 5000, 1e6]) {
      const margin = tQuantile(0.975, n - 1);
      assertClose(meanInterval(3, Math.sqrt(n), n), [3 - margin, 3 + margin], `n = ${n}`, 1e-10);
    }
  });

  it("gives SciPy's Wilson interval, which ends exactly at 0 and 1", () => {
    assertClose(wilsonInterval(8, 10), [0.4901624715366418, 0.9433178485456247]);
    assert.equal(wilsonInterval(0, 7)[0], 0);
    assert.equal(wilsonInterval(7, 7)[1], 1);
  });
});

describe('moments', () => {
  it('has no mean of nothing and no deviation of one value', () => {
    assert.deepEqual(
      [momentsOf([]).mean, momentsOf([4]).mean, momentsOf([4]).std],
      [null, 4, null],
    );
  });

  it('keeps a small spread around a large mean', () => {
    assertClose(momentsOf([1e9 + 1, 1e9 + 2, 1e9 + 3]).std, 1);
  });

  it('does not miss a threshold by rounding', () => {
    assert.equal(momentsOf([0, 1, 1, 1, 1, 1, 0, 1, 1, 1]).mean, 0.8);
    assert.equal(momentsOf([0.7, 0.7, 0.7]).mean, 0.7);
    assert.equal(momentsOf([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]).mean, 0.5);
  });
});
