import assert from 'node:assert/strict';
import { selectRows } from '../../src/core/dataset/select.js';
import { collect } from './support.js';

/** Rows of two lines each, in batches of four. It counts the batches that were asked for. */
function dataset(count) {
  const source = {
    batchesRead: 0,
    *[Symbol.iterator]() {
      for (let first = 0; first < count; first += 4) {
        source.batchesRead++;
        yield [0, 1, 2, 3]
          .map((at) => first + at)
          .map((index) => ({ index, line: 2 * index + 1, endLine: 2 * index + 2, cells: {} }));
      }
    },
  };
  return source;
}

const chosen = async (source, selection) =>
  (await collect(selectRows(source, selection))).map(({ index }) => index);

describe('row selection', () => {
  it('takes all rows by default', async () => {
    assert.deepEqual(await chosen(dataset(4)), [0, 1, 2, 3]);
  });

  it('takes the first rows and reads no further', async () => {
    const source = dataset(100);
    assert.deepEqual(await chosen(source, { kind: 'first', count: 5 }), [0, 1, 2, 3, 4]);
    assert.equal(source.batchesRead, 2);
  });

  it('takes each row that touches a range once, and reads no further', async () => {
    const source = dataset(100);
    const ranges = [
      [10, 11],
      [2, 2],
      [1, 1],
    ];
    assert.deepEqual(await chosen(source, { kind: 'lines', ranges }), [0, 4, 5]);
    assert.equal(source.batchesRead, 2);
  });

  it('draws the same sample from the same seed, in dataset order', async () => {
    const sample = (seed) => chosen(dataset(1000), { kind: 'sample', count: 10, seed });
    const drawn = await sample(1);
    assert.equal(new Set(drawn).size, 10);
    assert.deepEqual(
      drawn,
      (await sample(1)).toSorted((a, b) => a - b),
    );
    assert.notDeepEqual(drawn, await sample(2));
  });

  it('samples every row when there are too few', async () => {
    assert.deepEqual(await chosen(dataset(4), { kind: 'sample', count: 9, seed: 1 }), [0, 1, 2, 3]);
  });

  it('gives each row the same chance', async () => {
    const draws = Array(8).fill(0);
    for (let seed = 0; seed < 1000; seed++) {
      for (const index of await chosen(dataset(8), { kind: 'sample', count: 2, seed }))
        draws[index]++;
    }
    for (const count of draws) assert.ok(Math.abs(count - 250) < 50, String(draws));
  });
});
