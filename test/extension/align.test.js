import fc from 'fast-check';
import assert from 'node:assert/strict';
import { alignRows } from '../../src/engine/inline/align.js';

const ROWS = ['the first row', 'a second one', 'and the third', 'number four', 'last of all'];

/** Each current row's position in the run, with `*` when it was edited, or `-`. */
function aligned(current, indices = [...ROWS.keys()], rows = ROWS) {
  const evaluated = indices.map((index) => ({ index, text: rows[index] }));
  return alignRows(current, evaluated)
    .map((match) => (match ? `${match.position}${match.edited ? '*' : ''}` : '-'))
    .join(' ');
}

describe('aligning a run with its edited dataset', () => {
  it('follows rows wherever they move', () => {
    const order = fc.shuffledSubarray([...ROWS.keys()]);
    fc.assert(
      fc.property(order, (moved) => aligned(moved.map((i) => ROWS[i])) === moved.join(' ')),
      { seed: 1 },
    );
  });

  it('gives a new row no score', () => {
    assert.equal(aligned(ROWS.toSpliced(2, 0, 'brand new')), '0 1 - 2 3 4');
  });

  it('knows a rewritten row by its place', () => {
    assert.equal(aligned(ROWS.with(2, 'XYZ')), '0 1 2* 3 4');
  });

  it('tells an edited row from a new one beside it', () => {
    assert.equal(aligned(ROWS.toSpliced(2, 1, 'brand new', 'and the 3rd')), '0 1 - 2* 3 4');
  });

  it('does not give an edited row the score of a deleted neighbour', () => {
    assert.equal(aligned(ROWS.toSpliced(1, 2, 'and the 3rd')), '0 2* 3 4');
  });

  it('keeps every row when all of them change', () => {
    assert.equal(aligned(ROWS.map((row) => `${row}, labelled`)), '0* 1* 2* 3* 4*');
  });

  it('places a sample among the rows that it left out', () => {
    assert.equal(aligned(['new', ...ROWS.with(3, 'number 4')], [1, 3]), '- - 0 - 1* -');
  });

  it('keeps identical rows apart', () => {
    const twins = ['same', 'same', 'other'];
    assert.equal(aligned(twins, [0, 1, 2], twins), '0 1 2');
    assert.equal(aligned(twins.with(0, 'sane'), [0, 1, 2], twins), '0* 1 2');
  });
});
