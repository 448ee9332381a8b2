import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { jsonl } from '../support/scratch.js';
import { metricFile, responses, useProjects } from './project.js';

describe('the other commands', () => {
  const project = useProjects();
  const files = { 'rows.jsonl': jsonl(responses(3)), 'm.metric.md': metricFile() };

  it('check exits 1 on errors, 0 without, and 2 on a file that is not there', async () => {
    const { command } = await project({ ...files, 'bad.metric.md': 'Grade {respones}' });
    assert.equal((await command('check', 'm.metric.md', 'rows.jsonl')).status, 0);
    const { status, stderr } = await command('check', 'bad.metric.md', '--dataset', 'rows.jsonl');
    assert.equal(status, 1);
    assert.match(stderr, /^bad\.metric\.md:1:\d+: .*respones.*response/m);
    assert.equal((await command('check', 'none.metric.md')).status, 2);
  });

  it('preview prints exactly what a run sends', async () => {
    const cell = 'use {reference}, {# x, $& and a<b';
    const { command, run } = await project({
      'rows.jsonl': jsonl([{ response: 'first' }, { response: cell }]),
      'm.metric.md': metricFile('system_instruction: Be fair.'),
    });
    const { stdout } = await command('preview', 'm.metric.md', '--row', '2');
    const sent = (await run('m.metric.md')).calls.find(({ prompt }) => prompt.includes(cell));
    assert.ok(stdout.endsWith(`--- system\n${sent.system}\n--- user\n${sent.prompt}\n`));
    assert.match((await command('preview', 'm.metric.md', '--row', '3')).stderr, /has 2 rows/);
  });

  it('templates lists the metrics, and prints one as a file that scores the same', async () => {
    const { command, write, run } = await project(files);
    assert.match((await command('templates')).stdout, /^pairwise_safety .*\n[^]*^bleu /m);
    write('mine.metric.md', (await command('templates', 'fluency')).stdout);
    await run('rows.jsonl', '--metric', 'fluency', '--judge', 'local/judge');
    const copy = await run('mine.metric.md', '--dataset', 'rows.jsonl', '--judge', 'local/judge');
    assert.deepEqual([copy.status, copy.calls.length], [0, 0]);
    assert.match((await command('templates', 'fluncy')).stderr, /Did you mean fluency\?/);
  });

  it('runs exports an old run whole after its files have gone', async () => {
    const { command, run, read, folder } = await project(files);
    await run('m.metric.md', '--run-name', 'first', '--experiment', 'tone');
    for (const name of Object.keys(files)) rmSync(join(folder, name));
    assert.match((await command('runs', '--experiment', 'tone')).stdout, /tone +first +done/);
    await command('runs', 'show', 'first', '--output', 'again.jsonl');
    assert.equal(read('again.jsonl'), read('out.jsonl'));
  });

  it('runs keeps one copy of the rows, until the last run on them is deleted', async () => {
    const { command, run, folder } = await project(files);
    const copies = () => readdirSync(join(folder, '.evalpad', 'rows')).length;
    const [{ id }] = (await run('m.metric.md')).runs;
    await run('m.metric.md');
    await command('runs', 'name', id, 'keeper');
    assert.match((await command('runs', 'prune', '--keep', '0')).stdout, /Deleted 1 run\./);
    assert.equal(copies(), 1);
    await command('runs', 'delete', 'keeper');
    assert.equal(copies(), 0);
  });

  it('refuses a store from a newer release', async () => {
    const { command } = await project({ ...files, '.evalpad/format-version': '99\n' });
    const { status, stderr } = await command('run', 'm.metric.md');
    assert.equal(status, 2);
    assert.match(stderr, /newer Evalpad/);
  });

  it('exits 2 on a bad flag', async () => {
    const { command } = await project(files);
    assert.equal((await command('run', 'm.metric.md', '--sampling-count', '33')).status, 2);
  });
});
