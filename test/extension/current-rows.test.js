import fc from 'fast-check';
import assert from 'node:assert/strict';
import { currentRows, NO_ROWS } from '../../src/engine/inline/current-rows.js';

const read = (text, known = NO_ROWS) => currentRows({ path: 'rows.jsonl', text }, known);
const LINES = ['{"a":"one"}', '', '{"a":1.50}', '{"a":', '{"a":"one"}', '{"b":[{"c":2}]}', ''];

describe('the current rows of an open dataset', () => {
  it('takes in an edit within a row without reading the others', async () => {
    const known = await read('{"a":1}\n{"a":2}\n');
    const rows = await read('{"a":1}\n{"a":23}\n', known);
    assert.deepEqual(rows.texts, ['{"a":1}', '{"a":23}']);
    assert.equal(rows.lines, known.lines);
  });

  it('gives after any edit what a fresh reading gives', () => {
    const typed = fc.constantFrom('', 'x', '7', '"', '{', '}', '[', ' ', '\n', '{"d":0}');
    const outcome = (reading) => reading.catch((error) => error.message);
    const property = async (lineBreak, at, deleted, inserted) => {
      const before = LINES.join(lineBreak);
      const after = before.slice(0, at) + inserted + before.slice(at + deleted);
      assert.deepEqual(await outcome(read(after, await read(before))), await outcome(read(after)));
    };
    const edits = [fc.constantFrom('\n', '\r\n'), fc.nat(64), fc.nat(3), typed];
    return fc.assert(fc.asyncProperty(...edits, property), { numRuns: 1000 });
  });
});
