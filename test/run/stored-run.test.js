import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, symlinkSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { directTransport } from '../../src/core/models/direct-transport.js';
import { executeRun } from '../../src/core/run/execute.js';
import { prepareRun } from '../../src/core/run/prepare.js';
import { rerunRow } from '../../src/core/run/rerun.js';
import { Store } from '../../src/core/store/store.js';
import { metricFile, useProjects, verdict } from '../cli/project.js';
import { jsonl } from '../support/scratch.js';

describe('a stored run', () => {
  const project = useProjects();
  const rows = [{ response: 'Crème "brûlée"' }, { response: 'a.b' }, { response: 'axb' }];

  async function start(reply, changes) {
    const files = { 'rows.jsonl': jsonl(rows), 'm.metric.md': metricFile() };
    const { folder, env } = await project(files, { reply });
    const workspace = { root: folder, trusted: true, settings: {}, ...changes?.(folder) };
    const context = {
      workspace,
      transport: directTransport(env),
      signal: new AbortController().signal,
    };
    const store = new Store(workspace);
    const prepare = () => prepareRun({ file: join(folder, 'm.metric.md') }, context);
    const execute = async (onEvent = () => {}) => (await executeRun(await prepare(), onEvent))[0];
    return { context, store, execute, open: async () => store.openRun((await execute()).id) };
  }

  it('holds the unsaved text of its dataset', async () => {
    const unsaved = (folder) => ({
      unsaved: { [join(folder, 'rows.jsonl')]: '\n{"response":"new"}' },
    });
    const run = await (await start(undefined, unsaved)).open();
    assert.deepEqual(await run.rows([0]), [
      { index: 0, line: 2, endLine: 2, cells: { response: 'new' } },
    ]);
  });

  it('is searched by cell text and explanation, never by how they are stored', async () => {
    const { open } = await start(({ prompt }) =>
      verdict(3, prompt.includes('axb') ? 'Odd.' : 'Fine.'),
    );
    const run = await open();
    const found = await Promise.all(
      ['CRÈME "b', 'a.b', 'odd', 'response', 'scored'].map((it) => run.search(it)),
    );
    assert.deepEqual(found, [[0], [1], [2], [], []]);
  });

  it('takes a row that is run again past the cache, even after a torn write', async () => {
    let score = 2;
    const { open, context, store } = await start(() => verdict(score));
    const run = await open();
    appendFileSync(store.runFolder(run.manifest.id).resultsPath, '[1,\t[{"sta');
    score = 5;
    await rerunRow(run, 1, context);
    const reopened = await store.openRun(run.manifest.id);
    const scores = (await reopened.results([0, 1, 2])).map(({ outcomes }) => outcomes[0].score);
    assert.deepEqual(scores, [2, 5, 2]);
    assert.deepEqual(
      [reopened.manifest.summaries[0].figures.mean, reopened.manifest.usage.calls],
      [3, 4],
    );
  });

  it('keeps a verdict when running its row again fails, or is not trusted', async () => {
    let reply = verdict(2);
    const { open, context } = await start(() => reply);
    const run = await open();
    reply = { fault: 'blocked' };
    await assert.rejects(rerunRow(run, 0, context), /earlier result is kept/);
    const untrusted = { ...context, workspace: { ...context.workspace, trusted: false } };
    await assert.rejects(rerunRow(run, 0, untrusted), /Trust this workspace/);
    assert.equal((await run.results([0]))[0].outcomes[0].score, 2);
  });

  it('keeps what was asked for, and takes no row scored here if Vertex AI scored it', async () => {
    const { open, context, store } = await start();
    const run = await open();
    assert.deepEqual(run.manifest.request, { file: run.manifest.plan.file });
    await store.runFolder(run.manifest.id).writeManifest({ ...run.manifest, scoredOnVertex: true });
    await assert.rejects(rerunRow(run, 0, context), /Vertex AI scored this run/);
  });

  it('fails with the cause on a full disk, and leaves earlier runs whole', async function () {
    if (!existsSync('/dev/full')) this.skip();
    const { execute, open, store } = await start();
    const earlier = await open();
    const failed = await execute(({ type, runs }) => {
      if (type !== 'started') return;
      const folder = store.runFolder(runs[0].id);
      mkdirSync(folder.path, { recursive: true });
      symlinkSync('/dev/full', folder.resultsPath);
    });
    assert.equal(failed.status, 'failed');
    assert.match(failed.problems[0].message, /ENOSPC/);
    assert.equal((await earlier.results([0, 1, 2])).filter(Boolean).length, 3);
  });
});
