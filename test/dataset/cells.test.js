import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cellAt, cellText, isCells, parseCell, structured } from '../../src/core/dataset/cells.js';
import { isDatasetPath } from '../../src/core/dataset/kinds.js';
import { findColumn } from '../../src/core/dataset/names.js';

describe('cells', () => {
  it('keeps the spelling of any number', () => {
    const number = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.0{0,8}\d{1,20})?([eE][-+]?\d{1,3})?$/);
    fc.assert(
      fc.property(number, fc.string(), (spelling, text) => {
        const json = `{"t":${JSON.stringify(text)},"a":[${spelling}],"b":${spelling}}`;
        assert.equal(cellText(parseCell(json)), json);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  for (const number of ['1', '1.50']) {
    it(`takes the last of a repeated key, and __proto__ for a name, beside ${number}`, () => {
      const cell = parseCell(`{"a":[],"a":{},"__proto__":{"n":${number}},"b":2.0,"b":"x"}`);
      assert.equal(cellText(cell), `{"a":{},"__proto__":{"n":${number}},"b":"x"}`);
      assert.equal(Object.getPrototypeOf(cell), Object.prototype);
    });
  }

  it('does not take an object for a number because of its keys', () => {
    const json = '{"isLosslessNumber":true,"value":"7","toJSON":1,"n":1.0}';
    assert.ok(isCells(parseCell(json)));
    assert.equal(cellText(parseCell(json)), json);
    assert.ok(!isCells(parseCell('1.0')));
  });

  it('reaches through objects, lists and JSON text, and into nothing inherited', () => {
    const cells = { a: '{"b":[{"c":0}]}', none: null };
    assert.equal(cellAt(cells, ['a', 'b', '0', 'c']), 0);
    for (const path of [['none'], ['constructor'], ['__proto__'], ['a', 'b', 'length']]) {
      assert.equal(cellAt(cells, path), undefined);
    }
  });

  it('leaves text that is not JSON, or is nested too deeply, as text', () => {
    for (const text of ['[1] Smith [2]', '{name}', '['.repeat(999) + ']'.repeat(999)]) {
      assert.equal(structured(text), text);
    }
  });
});

describe('names', () => {
  it('prefers an exact name, and takes a look-alike only if it is alone', () => {
    assert.equal(findColumn('ground_truth', ['id', 'Ground Truth']), 'Ground Truth');
    assert.equal(findColumn('a_b', ['A-B', 'a_b']), 'a_b');
    assert.equal(findColumn('a_b', ['A-B', 'a b']), undefined);
    assert.equal(findColumn('answer', ['response']), undefined);
  });

  it('knows a dataset by its extension, in any case', () => {
    assert.ok(isDatasetPath('C:\\data\\Replies.CSV'));
    assert.ok(!isDatasetPath('replies.csv.md'));
  });
});
