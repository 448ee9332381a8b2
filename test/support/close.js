import assert from 'node:assert/strict';

/** Numbers, or lists of them, agree within the tolerance. */
export function assertClose(actual, expected, label = 'value', tolerance = 1e-9) {
  if (Array.isArray(expected)) {
    assert.equal(actual.length, expected.length, label);
    expected.forEach((value, i) => assertClose(actual[i], value, `${label}[${i}]`, tolerance));
  } else {
    const close = typeof actual === 'number' && Math.abs(actual - expected) <= tolerance;
    assert.ok(close, `${label} is ${actual}, not ${expected}`);
  }
}
