import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readText } from '../../src/core/text-file.js';
import { scratchFolder } from '../support/scratch.js';
import { assertRefused, fileWith } from './support.js';

describe('text files', () => {
  const text = 'Größe 大 😀\r\n'.repeat(20_000);
  const utf16 = () => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const encodings = {
    'UTF-8': text,
    'UTF-8 with a byte-order mark': `\uFEFF${text}`,
    'UTF-16LE': utf16(),
    'UTF-16BE': utf16().swap16(),
  };
  for (const [name, content] of Object.entries(encodings)) {
    it(`reads ${name}`, async () => assert.equal(await readText(fileWith('a.md', content)), text));
  }

  it('reads files shorter than a byte-order mark, and takes no encoding from markup', async () => {
    for (const content of ['', 'a', '<meta charset="latin1">ü', '<?xml encoding="latin1"?>ü']) {
      assert.equal(await readText(fileWith('a.md', content)), content);
    }
  });

  it('keeps a replacement character that the file truly holds, even across chunks', async () => {
    const content = `${'a'.repeat(65_535)}\uFFFD and \uFFFD`;
    assert.equal(await readText(fileWith('a.md', content)), content);
  });

  it('refuses other encodings at their first bad line, saying how to save the file', async () => {
    const latin = Buffer.from(`response\n${'plain\n'.repeat(20_000)}Größe\n`, 'latin1');
    await assertRefused('a.csv', latin, 'not-text 20002:1', /Save the file as UTF-8/);
    await assertRefused('a.csv', Buffer.from('a,b\n1,2\n', 'utf16le'), 'not-text 1:1');
    await assertRefused('a.csv', Buffer.from('a\n大').subarray(0, -1), 'not-text 2:1');
  });

  it('tells a missing file from a folder', async () => {
    const folder = scratchFolder();
    await assert.rejects(readText(join(folder, 'a.md')), /a\.md: There is no such file/);
    await assert.rejects(readText(folder), /is a folder/);
  });
});
