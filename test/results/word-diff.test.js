import fc from 'fast-check';
import assert from 'node:assert/strict';
import { wordDiff } from '../../webview/results/detail/word-diff.js';

const marked = (before, after) =>
  wordDiff(before, after).map((side) =>
    side.filter((it) => it.changed).map((it) => it.text.trim()),
  );

describe('the word diff', () => {
  it('marks whole words, also where no spaces part them', () => {
    assert.deepEqual(marked('It ships  today.', 'It ships next week.'), [['today'], ['next week']]);
    assert.deepEqual(marked('今天下雨', '明天下雨'), [['今天'], ['明天']]);
  });

  it('shows each text exactly as it is', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '.', '好', '😀') });
    const keepsTexts = fc.property(text, text, (before, after) => {
      const joined = wordDiff(before, after).map((side) => side.map((it) => it.text).join(''));
      assert.deepEqual(joined, [before, after]);
    });
    fc.assert(keepsTexts, { seed: 1 });
  });
});
