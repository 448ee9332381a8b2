import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  clearCache,
  inspectCache,
  ReplyCache,
  replyKey,
} from '../../src/core/store/reply-cache.js';
import { scratchFolder } from '../support/scratch.js';
import { closeAfterEach, closedLater } from './support.js';

const open = async (folder, options) => closedLater(await ReplyCache.open(folder, options));
const filesIn = (folder, ending) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));
const [a, b, c] = ['a', 'b', 'c'].map(replyKey);

async function folderWith(...entries) {
  const folder = scratchFolder();
  const cache = await open(folder);
  for (const entry of entries) cache.put(...entry);
  return folder;
}

describe('the reply cache', () => {
  closeAfterEach();

  it('has a reply on disk before it is closed, whatever the reply holds', async () => {
    const reply = { text: 'é\n"😀"\u2028\ud800' };
    const folder = await folderWith([a, 'x/m', reply], [b, 'x/m', 0]);
    const cache = await open(folder);
    assert.deepEqual(
      [a, b, c].map((key) => cache.get(key)),
      [reply, 0, undefined],
    );
  });

  it('opens a folder that does not exist, and makes nothing until a reply comes', async () => {
    const parent = scratchFolder();
    (await open(join(parent, 'cache'))).close();
    assert.deepEqual(readdirSync(parent), []);
  });

  it('loses only the last reply, wherever its line is torn', async () => {
    const folder = await folderWith([a, 'x/m', 'kept'], [b, 'x/m', 'torn']);
    const [log] = filesIn(folder, '.jsonl');
    const whole = readFileSync(log);
    for (let size = whole.length - 1; size > whole.lastIndexOf('\n', -2); size--) {
      truncateSync(log, size);
      const cache = await open(folder);
      assert.deepEqual([cache.get(a), cache.has(b)], ['kept', false]);
    }
  });

  it('reads past damaged lines, and never gives one as a reply', async () => {
    const folder = await folderWith([a, 'x/m', 'first'], [b, 'x/m', 'second'], [c, 'x/m', 'third']);
    const [log] = filesIn(folder, '.jsonl');
    writeFileSync(log, readFileSync(log, 'utf8').replace('"second"]', '\0\0\0\n\nrubbish'));
    const cache = await open(folder);
    assert.deepEqual(
      [a, b, c].map((key) => cache.get(key)),
      ['first', undefined, 'third'],
    );
  });

  it('keeps the replies of two writers at once', async () => {
    const folder = scratchFolder();
    const writers = [await open(folder), await open(folder)];
    for (let n = 0; n < 2000; n++) writers[n % 2].put(replyKey(n), 'x/m', n);
    const cache = await open(folder);
    for (let n = 0; n < 2000; n++) assert.equal(cache.get(replyKey(n)), n);
  });

  it('gives the newest reply, across many logs', async () => {
    const folder = scratchFolder();
    for (let n = 0; n < 40; n++) {
      const cache = await open(folder);
      assert.equal(cache.get(a), n ? n - 1 : undefined);
      cache.put(a, 'x/m', n);
      cache.put(replyKey(n), 'x/m', n);
      for (let old = 0; old <= n; old++) assert.equal(cache.get(replyKey(old)), old);
      cache.close();
    }
  });

  it('remembers the places in a large log, and reads on from there as it grows', async () => {
    const folder = scratchFolder();
    const writer = await open(folder);
    writer.put(a, 'x/m', 'x'.repeat(2_000_000));
    writer.put(b, 'x/m', 'b');
    await open(folder);
    const [places] = filesIn(folder, '.places');
    writer.put(c, 'x/m', 'c');
    const check = (cache) =>
      assert.deepEqual([cache.get(a).length, cache.get(b), cache.get(c)], [2_000_000, 'b', 'c']);
    check(await open(folder));
    truncateSync(places, 50);
    check(await open(folder));
  });

  it('reads nothing from an untrusted folder, but keeps what this run stores', async () => {
    const folder = await folderWith([a, 'x/m', 'forged']);
    const cache = await open(folder, { trusted: false });
    cache.put(b, 'x/m', 'paid');
    assert.deepEqual([cache.get(a), cache.get(b)], [undefined, 'paid']);
  });

  it('counts replies by model, and clears one model or all', async () => {
    const folder = await folderWith([a, 'x/m', 1], [a, 'x/m', 2], [b, 'x/m', 3], [c, 'y/m', 4]);
    const counts = (models) => models.map(({ model, replies }) => `${model} ${replies}`);
    assert.deepEqual(counts(await inspectCache(folder)), ['x/m 2', 'y/m 1']);
    assert.deepEqual(counts(await clearCache(folder, 'x/m')), ['x/m 2']);
    const cache = await open(folder);
    assert.deepEqual([cache.get(a), cache.get(c)], [undefined, 4]);
    cache.close();
    appendFileSync(join(folder, 'torn.jsonl'), '{"mod');
    await clearCache(folder);
    assert.deepEqual(readdirSync(folder), []);
  });
});
