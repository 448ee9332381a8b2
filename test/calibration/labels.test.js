import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLabel } from '../../src/core/calibration/label.js';
import { appendLabel, labelsPath, readLabels } from '../../src/core/store/labels.js';
import { labelKeys } from '../../webview/calibration/keys.js';
import { jsonl, scratchFolder } from '../support/scratch.js';

const listed = (...values) => ({ kind: 'pointwise', scale: { kind: 'list', values } });
const worded = (words) => ({ kind: 'pointwise', scale: { kind: 'words', words } });

describe('a label', () => {
  const cases = [
    [listed(1, 2, 3, 4, 5), ['4', '4.0', ' 4 ', '4,0', '+4', '４'], 4],
    [listed(1, 2, 3, 4, 5), ['', 'NaN', '#N/A'], null],
    [listed(1, 2, 3, 4, 5), ['6', '3.5', 'good', '0x4', '4,000', '4/5'], undefined],
    [listed(-1, 0, 1), ['0', '-0', 'FALSE'], 0],
    [worded({ Yes: 0, No: 1 }), ['yes', 'YES', '0'], 0],
    [worded({ Yes: 0, No: 1 }), ['true'], undefined],
    [worded({ None: 0, Some: 1 }), ['none'], 0],
    [{ kind: 'pairwise' }, ['baseline', 'BASELINE '], 'BASELINE'],
    [{ kind: 'pairwise' }, ['Same', 'tie'], 'TIE'],
    [{ kind: 'pairwise' }, ['A', '1'], undefined],
  ];
  for (const [scheme, spellings, expected] of cases) {
    it(`spelled ${JSON.stringify(spellings)} is ${expected}`, () => {
      for (const text of spellings) assert.equal(readLabel(scheme, text), expected, text);
    });
  }

  it('has a key that cannot be taken for another grade', () => {
    const keys = (metric) =>
      labelKeys(metric, {})
        .map(({ key }) => key)
        .join('');
    assert.equal(keys(listed(1, 2, 3)), '123');
    assert.equal(
      keys({ kind: 'pointwise', scale: { kind: 'range', min: 1, max: 10 } }),
      '1234567890',
    );
    assert.equal(keys(listed(-1, 0, 1)), 'asd');
    assert.equal(keys(worded({ No: 0, Yes: 1 })), 'ny');
    assert.equal(keys(worded({ Poor: 0, Perfect: 1 })), 'as');
    assert.equal(keys({ kind: 'pointwise', scale: { kind: 'range', min: 0, max: 1 } }), '');
  });
});

describe('the labels file', () => {
  const record = (label, second = label) => ({
    ...{ metric: 'calm', label, row: 1, excerpt: 'Grüße' },
    at: new Date(second * 1000).toISOString(),
    key: { response: 'abc', inputs: {} },
  });
  let dataset;
  beforeEach(() => (dataset = join(scratchFolder(), 'rows.csv')));
  const saved = async () => (await readLabels(dataset)).records.map(({ label }) => label);

  it('loses only a line that was torn, even within a character', async () => {
    await appendLabel(dataset, record(1));
    const torn = Buffer.from(JSON.stringify(record(2)));
    appendFileSync(labelsPath(dataset), torn.subarray(0, torn.indexOf('ü') + 1));
    await appendLabel(dataset, record(3));
    assert.deepEqual(await saved(), [1, 3]);
    const { problems } = await readLabels(dataset);
    assert.deepEqual(
      problems.map(({ code, range }) => [code, range.start.line]),
      [['broken-label', 2]],
    );
  });

  it('reads both sides of a merge conflict, in the order of time', async () => {
    const sides = `<<<<<<< HEAD\n${jsonl([record(5)])}=======\n${jsonl([record(2)])}>>>>>>> other\n`;
    writeFileSync(labelsPath(dataset), `\ufeff${sides.replaceAll('\n', '\r\n')}`);
    assert.deepEqual(await saved(), [2, 5]);
    assert.deepEqual((await readLabels(dataset)).problems, []);
  });

  it('keeps every label of writers that overlap', async () => {
    const all = Array.from({ length: 30 }, (_, i) => i);
    await Promise.all(all.map((i) => appendLabel(dataset, record(i))));
    assert.deepEqual(await saved(), all);
  });

  it('is read as UTF-16, but never made a mix of two encodings', async () => {
    const bytes = Buffer.from(`\ufeff${jsonl([record(1)])}`, 'utf16le');
    writeFileSync(labelsPath(dataset), bytes);
    assert.deepEqual(await saved(), [1]);
    await assert.rejects(appendLabel(dataset, record(2)), /not saved: save this file as UTF-8/);
    assert.deepEqual(readFileSync(labelsPath(dataset)), bytes);
  });
});
