import assert from 'node:assert/strict';
import { mergeServices } from '../../src/engine/merge-services.js';

describe("the engine's services", () => {
  it('are merged, unless two use one name', () => {
    assert.deepEqual(mergeServices({ list: 1 }, { run: 2 }), { list: 1, run: 2 });
    assert.throws(() => mergeServices({ list: 1 }, { run: 2 }, { list: 3 }), /named list\./);
  });
});
