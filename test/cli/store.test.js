import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { jsonl } from '../support/scratch.js';
import { metricFile, responses, useProjects } from './project.js';

describe('the store', () => {
  const project = useProjects();
  const files = { 'rows.jsonl': jsonl(responses(2)), 'm.metric.md': metricFile() };

  async function repository(more) {
    const opened = await project({ ...files, ...more });
    const git = (...args) => execFileSync('git', args, { cwd: opened.folder, encoding: 'utf8' });
    git('init', '--quiet');
    git('add', 'rows.jsonl');
    await opened.run('m.metric.md');
    return { ...opened, git };
  }

  for (const damage of ['', '{"id":', '{}']) {
    it(`names a run whose manifest is '${damage}', and keeps its rows until it is deleted`, async () => {
      const { command, run, write, folder } = await project(files);
      const [{ id }] = (await run('m.metric.md')).runs;
      await run('m.metric.md');
      write(join('.evalpad', 'runs', id, 'manifest.json'), damage);

      const listing = await command('runs', '--json');
      assert.equal(JSON.parse(listing.stdout).runs.length, 1);
      assert.match(listing.stderr, new RegExp(`manifest.json: warning: Run ${id} cannot be read`));
      const shown = await command('runs', 'show', id);
      assert.equal(shown.status, 2);
      assert.match(shown.stderr, /^.*cannot be read.*\n$/);

      await command('runs', 'prune', '--keep', '0');
      assert.equal(readdirSync(join(folder, '.evalpad', 'rows')).length, 1);
      assert.equal((await command('runs', 'delete', id)).status, 0);
      assert.deepEqual(readdirSync(join(folder, '.evalpad', 'runs')), []);
    });
  }

  it('stays out of git when only its cache was restored', async () => {
    const { git } = await repository({ '.evalpad/cache/restored': '' });
    assert.doesNotMatch(git('status', '--porcelain'), /\.evalpad/);
  });

  it('is not trusted when git tracks it in a checkout of another owner', async () => {
    const { git, run, env } = await repository();
    git('add', '--force', '.evalpad');
    env.GIT_TEST_ASSUME_DIFFERENT_OWNER = '1';
    assert.equal((await run('m.metric.md')).calls.length, 2);
  });

  it('is reused from a git hook', async () => {
    const { run, env, folder } = await repository();
    env.GIT_DIR = join(folder, '.git');
    assert.equal((await run('m.metric.md')).calls.length, 0);
  });
});
