import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { stringifyCell } from '../../src/core/dataset/cells.js';
import { readRows } from '../../src/core/dataset/read.js';
import { DatasetScans } from '../../src/core/dataset/scans.js';
import { assertRefused, collect, fileWith, placeOf } from './support.js';

const fixture = (name) => ({
  path: fileURLToPath(new URL(`../fixtures/datasets/${name}`, import.meta.url)),
});

describe('workbooks', () => {
  it('reads cells as the text that the sheet shows, with their row numbers', async () => {
    const rows = await collect(readRows(fixture('replies.xlsx')));
    assert.deepEqual(
      rows.map(({ line, cells }) => [line, cells]),
      [
        [5, { code: '007', response: ' two\nlines ', score: '0.3', ok: 'TRUE', day: '2024-03-01' }],
        [7, { code: '12', response: '', score: '1.5', ok: 'FALSE', day: '2024-03-01 09:30:07' }],
        [8, { code: '0', response: 'x', score: '', ok: '', day: '09:05:00' }],
      ],
    );
  });

  it('passes over a cover sheet, and says what it does not read', async () => {
    const { rowCount, problems } = await new DatasetScans().complete(fixture('replies.xlsx'));
    assert.equal(rowCount, 3);
    assert.deepEqual(problems.map(placeOf), ['sheets-skipped', 'title-skipped 2:1']);
    assert.match(problems[0].message, /"Replies" is read, not "Cover", "Notes"/);
  });

  it('refuses what is no workbook', () => assertRefused('a.xlsx', 'a,b\n', 'invalid-workbook'));
});

describe('Parquet', () => {
  for (const codec of ['snappy', 'gzip', 'zstd', 'brotli', 'lz4']) {
    it(`reads row groups compressed with ${codec}`, async () => {
      const rows = await collect(readRows(fixture(`${codec}.parquet`)));
      assert.deepEqual(
        rows.map(({ line, cells }) => [line, cells]),
        [
          [1, { prompt: 'Größe?', response: '大 '.repeat(40) }],
          [2, { prompt: 'Two\nlines', response: 'b' }],
          [3, { prompt: 'c', response: '' }],
        ],
      );
    });
  }

  it('keeps every digit of integers, decimals and times, and nests lists and structs', async () => {
    const rows = await collect(readRows(fixture('types.parquet')));
    const column = (name) => stringifyCell(rows.map(({ cells }) => cells[name]));
    const expected = {
      id: '[9007199254740993,2]',
      response: '["007",null]',
      price: '[1.50,-12345678901234567890.05]',
      ratio: '[0.1,null]',
      at: '["2024-03-01T09:30:00.00025Z","1969-12-31T23:59:50Z"]',
      day: '["2024-03-01",null]',
      ok: '[true,false]',
      tags: '[["a","b"],[]]',
      meta: '[{"n":1,"lang":"de"},null]',
      blob: '["/wA=","plain"]',
    };
    for (const [name, json] of Object.entries(expected)) assert.equal(column(name), json);
  });

  it('refuses what is no Parquet file', async () => {
    await assertRefused('a.parquet', 'a,b\n1,2\n3,4\n', 'invalid-parquet');
    const { problems } = await new DatasetScans().current({ path: fileWith('a.parquet', '') });
    assert.deepEqual(problems.map(placeOf), ['invalid-parquet']);
  });
});
