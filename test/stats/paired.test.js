import assert from 'node:assert/strict';
import { holm, pairedT, signTest } from '../../src/core/stats/paired.js';
import { assertClose } from '../support/close.js';
import { conformanceRows, describeConformance } from '../support/conformance.js';
import { momentsOf } from './moments-of.js';

const testOf = (differences) => pairedT(momentsOf(differences));

// The expected values are those of SciPy's ttest_rel and binomtest.
describe('paired tests', () => {
  it('gives the paired t test with its interval', () => {
    const { delta, interval, pValue } = testOf([1, 0, 1, 0, 2, -1, 1, 0.5]);
    assertClose([delta, pValue], [0.5625, 0.12176388027567875]);
    assertClose(interval, [-0.19314651126380056, 1.3181465112638007]);
  });

  it('claims nothing from one pair, from no change, or from two equal changes', () => {
    assert.deepEqual(testOf([]), { delta: null, interval: null, pValue: null });
    assert.deepEqual(testOf([2]), { delta: 2, interval: null, pValue: null });
    assert.equal(testOf([0, 0, 0]).pValue, 1);
    assertClose(testOf([1, 1]).pValue, 0.5);
  });

  it('gives the exact sign test at any size', () => {
    for (const [wins, losses, p] of [
      [0, 0, 1],
      [9, 1, 0.021484375],
      [3, 12, 0.03515625],
      [5, 5, 1],
      [6, 0, 0.03125],
      [5100, 4900, 0.04658552770494645],
      [900, 100, 1.3403435580012363e-161],
      [500600, 499400, 0.23052792860371188],
    ]) {
      assertClose(signTest(wins, losses) / p, 1, `${wins} to ${losses}`);
    }
  });

  it("adjusts by Holm's method, in the order given", () => {
    assertClose(holm([0.01, 0.04, 0.03, 0.005]), [0.03, 0.06, 0.06, 0.02]);
    assert.deepEqual(holm([0.25, null, 0.25, 0.9]), [0.75, null, 0.75, 0.9]);
    assert.deepEqual(holm([0.6, 0.7]), [1, 1]);
  });
});

describeConformance('paired tests', () => {
  it("gives SciPy's p-value for two translation systems", () => {
    const baseline = conformanceRows('expected/translation-de-en.baseline.jsonl');
    const { pValue, interval } = testOf(
      conformanceRows('expected/translation-de-en.jsonl').map(
        (row, i) => row.bleu_default - baseline[i].bleu_default,
      ),
    );
    assertClose(pValue, 0.21800714300328228);
    assertClose(interval, [-0.01094850394588576, 0.0024991075772460994]);
  });
});
