import assert from 'node:assert/strict';
import { MAX_DEPTH, MAX_ROW_LENGTH, MAX_WORKBOOK_BYTES } from '../../src/core/dataset/limits.js';
import { assertRefused, cellsOf } from './support.js';

describe('dataset limits', () => {
  it('reads a 5 MB cell', async () => {
    const big = 'say "hi",\n'.repeat(500_000);
    const rows = [
      { a: big, b: '1' },
      { a: 'x', b: '2' },
    ];
    const files = {
      'a.jsonl': rows.map((row) => JSON.stringify(row)).join('\n'),
      'a.json': JSON.stringify(rows),
      'a.csv': `a,b\n"${big.replaceAll('"', '""')}",1\nx,2\n`,
    };
    for (const file of Object.entries(files)) assert.deepEqual(await cellsOf(...file), rows);
  });

  it('refuses a row that is too long, at its first line', async () => {
    const endless = 'x'.repeat(MAX_ROW_LENGTH + 200_000);
    await assertRefused('a.jsonl', `{}\n{"a":"${endless}"}`, 'row-too-long 2:1', /32 million/);
    await assertRefused('a.json', `[{},\n{"a":"${endless}"}]`, 'row-too-long 2:1');
    await assertRefused('a.csv', `a,b\n1,2\n3,"\n${endless}`, 'row-too-long 3:1', /quote/);
  });

  it('stops at an unclosed quote without reading through the stray ones after it', async () => {
    const strays = '5" nail,x\n'.repeat(MAX_ROW_LENGTH / 8);
    await assertRefused('a.csv', `a,b\n1,2\n3,"open\n${strays}`, 'unclosed-quote 3:3', /write "/);
  });

  it('reads nesting up to the limit, and refuses any deeper', async () => {
    const nested = (depth) => `${'{"a":'.repeat(depth)}1.0${'}'.repeat(depth)}`;
    assert.equal((await cellsOf('a.jsonl', nested(MAX_DEPTH))).length, 1);
    await assertRefused('a.jsonl', nested(MAX_DEPTH + 1), 'too-deep 1:1', /200 levels/);
    await assertRefused('a.json', `[${nested(100_000)}]`, 'too-deep 1:1');
  });

  it('does not count brackets inside text as nesting', async () => {
    const row = { a: '[{'.repeat(1000) };
    assert.deepEqual(await cellsOf('a.jsonl', JSON.stringify(row)), [row]);
  });

  it('refuses a workbook that is too large', () =>
    assertRefused('a.xlsx', Buffer.alloc(MAX_WORKBOOK_BYTES + 1), 'workbook-too-large', /CSV/));
});
