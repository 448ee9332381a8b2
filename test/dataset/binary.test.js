import assert from 'node:assert/strict';
import { strToU8, zipSync } from 'fflate';
import { fileURLToPath } from 'node:url';
import { stringifyCell } from '../../src/core/dataset/cells.js';
import { readRows } from '../../src/core/dataset/read.js';
import { DatasetScans } from '../../src/core/dataset/scans.js';
import { assertRefused, cellsOf, collect, fileWith, placeOf } from './support.js';

const fixture = (name) => ({
  path: fileURLToPath(new URL(`../fixtures/datasets/${name}`, import.meta.url)),
});

/** A sheet headed `response` and `reference`. A cell's `s` counts `formats` from 1. */
function workbook(formats, rows) {
  const relation = (id, type, target) =>
    `<Relationship Id="${id}" Target="${target}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}"/>`;
  const idOf = (format, i) => (typeof format === 'number' ? format : 164 + i);
  const custom = formats.map((format, i) =>
    typeof format === 'number' ? '' : `<numFmt numFmtId="${164 + i}" formatCode="${format}"/>`,
  );
  const styles = formats.map((format, i) => `<xf numFmtId="${idOf(format, i)}"/>`);
  const header = ['response', 'reference'].map((name) => `t="str"><v>${name}</v>`);
  const body = [header, ...rows].map((cells, i) => {
    const tags = cells.map((cell, at) => `<c r="${'AB'[at]}${i + 1}" ${cell}</c>`);
    return `<row r="${i + 1}">${tags.join('')}</row>`;
  });
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="r"><sheets><sheet name="Q &amp; A" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${relation('a', 'worksheet', '/xl/worksheets/sheet1.xml')}${relation('b', 'styles', 'styles.xml')}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${custom.join('')}</numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs><xf numFmtId="0"/>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${body.join('')}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([n, xml]) => [n, strToU8(xml)])));
}

describe('workbooks', () => {
  it('gives a number as its format shows it', async () => {
    const cases = [
      ['000', '7', '007'],
      [2, '1.5', '1.50'],
      [9, '0.5', '50%'],
      ['&quot;$&quot;#,##0_)', '1200', '$1,200'],
      [1, '12345678901234567891', '12345678901234567891'],
      [14, '45352', '2024-03-01'],
      [49, '0.5', '0.5'],
      [';;;', '3', '3'],
      ['0;0;0;0;0', '2.5', '2.5'],
    ];
    const rows = cases.map(([, stored], i) => [
      `s="${i + 1}" t="str"><v>7</v>`,
      `s="${i + 1}"><v>${stored}</v>`,
    ]);
    const formats = cases.map(([format]) => format);
    assert.deepEqual(
      await cellsOf('a.xlsx', workbook(formats, rows)),
      cases.map(([, , reference]) => ({ response: '7', reference })),
    );
  });

  it('takes an error for no value, and an empty cell for empty text', async () => {
    const rows = [
      ['t="e"><v>#NAME?</v>', '><v>1</v>'],
      ['>', '><v>2</v>'],
    ];
    assert.deepEqual(await cellsOf('a.xlsx', workbook([], rows)), [
      { reference: '1' },
      { response: '', reference: '2' },
    ]);
  });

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
