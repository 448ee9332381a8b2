import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { commandPath } from '../support/command.js';
import { jsonl } from '../support/scratch.js';
import { metricFile, responses, useProjects, verdict } from './project.js';

const rowOf = ({ prompt }) => Number(/answer (\d+)/.exec(prompt)[1]);

describe('running again', () => {
  const project = useProjects();
  const files = { 'rows.jsonl': jsonl(responses(6)), 'm.metric.md': metricFile() };

  /** Starts a run whose last two rows get no answer, and stops it once the others are stored. */
  async function interrupt(signal, projectFiles, file) {
    let hanging = true;
    const reply = (request) => (hanging && rowOf(request) >= 4 ? { fault: 'hang' } : verdict(4));
    const opened = await project(projectFiles, { reply });
    const options = { cwd: opened.folder, env: { ...process.env, ...opened.env }, stdio: 'ignore' };
    const child = spawn(process.execPath, [commandPath, 'run', file], options);
    const latest = async () => JSON.parse((await opened.command('runs', '--json')).stdout).runs[0];
    while ((await latest())?.summary_metrics['m/scored'] !== 4) {
      assert.equal(child.exitCode, null);
      await delay(100);
    }
    child.kill(signal);
    await once(child, 'exit');
    hanging = false;
    return { ...opened, stopped: await latest() };
  }

  for (const [signal, status] of [
    ['SIGKILL', 'interrupted'],
    ['SIGINT', process.platform === 'win32' ? 'interrupted' : 'cancelled'],
  ]) {
    it(`after ${signal} sends only what is missing`, async () => {
      const { run, stopped } = await interrupt(signal, files, 'm.metric.md');
      assert.equal(stopped.status, status);
      const { calls, figures, runs } = await run('m.metric.md');
      assert.deepEqual(calls.map(rowOf).sort(), [4, 5]);
      assert.deepEqual([figures['m/scored'], runs[0].usage.cache_hits], [6, 4]);
    });
  }

  it("reuses an application's responses to resume, and not after a finished run", async () => {
    const application = `import { appendFileSync } from 'node:fs';
      export default (row) => {
        appendFileSync(new URL('./asked', import.meta.url), '.');
        return row.response;
      };`;
    const evaluation =
      'dataset: rows.jsonl\ncandidates: [./app.candidate.js]\nmetrics: [./m.metric.md]';
    const all = { ...files, 'app.candidate.js': application, 'a.eval.yaml': evaluation };
    const { run, read } = await interrupt('SIGKILL', all, 'a.eval.yaml');
    await run('a.eval.yaml');
    assert.equal(read('asked').length, 6);
    await run('a.eval.yaml');
    assert.equal(read('asked').length, 12);
  });

  it('pays only for the row or the metric that was edited', async () => {
    const evaluation = 'dataset: rows.jsonl\nmetrics: [./m.metric.md, ./n.metric.md]';
    const other = { 'n.metric.md': metricFile('', 'Rate <response>'), 'a.eval.yaml': evaluation };
    const { run, write } = await project({ ...files, ...other });
    assert.equal((await run('a.eval.yaml')).calls.length, 12);
    write('rows.jsonl', jsonl([{ response: 'answer 9' }, ...responses(6)]));
    assert.deepEqual((await run('a.eval.yaml')).calls.map(rowOf), [9, 9]);
    write('n.metric.md', metricFile('', 'Assess <response>'));
    assert.equal((await run('a.eval.yaml')).calls.length, 7);
    assert.equal((await run('a.eval.yaml', '--no-cache')).calls.length, 14);
  });

  it('keeps its rows when a daily quota is spent', async () => {
    let spent = true;
    const reply = (request) =>
      spent && rowOf(request) >= 4 ? { fault: 'daily-quota' } : verdict(4);
    const { run } = await project(files, { reply });
    const first = await run('m.metric.md', '--judge', 'gemini/judge', '--concurrency', '1');
    assert.deepEqual([first.status, first.figures['m/scored']], [2, 4]);
    assert.equal(first.stderr.trim().split('\n').length, 1);
    spent = false;
    assert.equal((await run('m.metric.md', '--judge', 'gemini/judge')).calls.length, 2);
  });

  it('loses nothing to torn writes, or to two runs at once', async () => {
    const { run, command, folder } = await project(files, { latency: 50 });
    const both = await Promise.all([1, 2].map(() => command('run', 'm.metric.md', '--json')));
    const store = join(folder, '.evalpad');
    const logs = readdirSync(store, { recursive: true }).filter((it) => it.endsWith('.jsonl'));
    for (const log of logs) appendFileSync(join(store, log), '[3,\t[{"status":"sco');
    for (const { stdout } of both) {
      const shown = await command(
        'runs',
        'show',
        JSON.parse(stdout).runs[0].id,
        '--output',
        'o.csv',
      );
      assert.deepEqual([shown.status, /6 of 6 scored/.test(shown.stdout)], [0, true]);
    }
    assert.equal((await run('m.metric.md')).calls.length, 0);
  });

  it('pays again once the cache is cleared', async () => {
    const { run, command } = await project(files);
    await run('m.metric.md');
    assert.match((await command('cache')).stdout, /local\/judge +6 /);
    await command('cache', 'clear');
    assert.equal((await run('m.metric.md')).calls.length, 6);
  });
});
