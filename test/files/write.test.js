import assert from 'node:assert/strict';
import { DefinitionFile } from '../../src/core/files/definition-file.js';
import { appendToKey, applyEdits, definitionText, setKey } from '../../src/core/files/write.js';

describe('writing definitions', () => {
  it('writes a file that reads back the same', () => {
    const keys = {
      name: 'no',
      scale: [1, 2],
      pass: '>= 2',
      rating_rubric: { 1: 'a: b', 2: 'two\n---\nlines' },
    };
    const text = definitionText('metric', { ...keys, judge: undefined }, '{response}');
    const file = new DefinitionFile('m.metric.md', text, 'metric');
    assert.deepEqual([file.keys, file.body], [keys, '{response}']);
    assert.match(text, /^scale: \[1, 2\]$/m);
  });

  for (const [title, before, path, value, after] of [
    ['makes front matter', 'Body', ['best'], 'low', '---\nbest: low\n---\nBody'],
    [
      'adds a key last',
      '---\nname: a   # why\n---\nBody',
      ['best'],
      0,
      '---\nname: a   # why\nbest: 0\n---\nBody',
    ],
    [
      'keeps comments',
      '---\n# top\nbest: 1 # why\n\n# next\nname:   a\n---\n',
      ['best'],
      2,
      '---\n# top\nbest: 2 # why\n\n# next\nname:   a\n---\n',
    ],
    [
      'adds to a block',
      '---\nm:\n  a: b # why\n# next\nname: a\n---\n',
      ['m', 'c'],
      'd',
      '---\nm:\n  a: b # why\n  c: d\n# next\nname: a\n---\n',
    ],
    ['adds to a line', '---\nm: { a: b }\n---\n', ['m', 'c'], 'd', '---\nm: { a: b, c: d }\n---\n'],
    [
      'fills an empty key',
      '---\nm:\nname: a\n---\n',
      ['m', 'c'],
      'd',
      '---\nm:\n  c: d\nname: a\n---\n',
    ],
    [
      'keeps CRLF',
      '---\r\nname: a\r\n---\r\n',
      ['best'],
      0,
      '---\r\nname: a\r\nbest: 0\r\n---\r\n',
    ],
    ['leaves broken YAML alone', '---\nname: [a\n---\n', ['best'], 0, '---\nname: [a\n---\n'],
  ]) {
    it(title, () => assert.equal(applyEdits(before, setKey(before, 'metric', path, value)), after));
  }

  for (const [before, after] of [
    ['metrics:\n  - bleu # first\nqps: 1\n', 'metrics:\n  - bleu # first\n  - chrf\nqps: 1\n'],
    ['metrics: [bleu]', 'metrics: [bleu, chrf]'],
    ['qps: 1', 'qps: 1\nmetrics:\n  - chrf\n'],
  ]) {
    it(`appends to ${JSON.stringify(before)}`, () => {
      assert.equal(applyEdits(before, appendToKey(before, 'eval', 'metrics', 'chrf')), after);
    });
  }
});
