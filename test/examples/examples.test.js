import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { parse } from 'yaml';
import { useProjects } from '../cli/project.js';
import { generousReply } from './generous-reply.js';

const examples = new URL('../../examples/', import.meta.url);
const files = readdirSync(examples, { recursive: true }).filter((file) =>
  /\.(eval\.yaml|(metric|candidate)\.md)$/.test(file),
);

describe('the examples', () => {
  const open = useProjects();

  async function copy(reply = generousReply) {
    const project = await open({}, { reply });
    const filter = (path) => !path.endsWith('.evalpad');
    cpSync(examples, project.folder, { recursive: true, filter });
    return project;
  }

  it('pass the checker without a word', async () => {
    const { status, stderr } = await (await copy()).command('check', ...files);
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stderr, /warning:|hint:/);
  });

  for (const file of files) {
    it(`${file} scores every row`, async () => {
      const { status, stdout, stderr } = await (await copy()).command('run', file, '--json');
      assert.equal(status, 0, stderr);
      const { runs } = JSON.parse(stdout);
      assert.equal(runs.length, file === 'prompts.eval.yaml' ? 2 : 1);
      for (const { summary_metrics: summary, row_count: rows } of runs) {
        const scored = Object.entries(summary).filter(([key]) => key.endsWith('/scored'));
        assert.deepEqual(new Set(scored.map(([, count]) => count)), new Set([rows]));
      }
    });
  }

  it('start with no model, and find the faults planted in the data', async () => {
    const project = await copy();
    const failing = async (file, metric) => {
      const { rows, calls } = await project.run(file);
      assert.equal(calls.length, 0);
      return rows.filter((row) => row[`${metric}/score`] === 0).map(({ id }) => Number(id));
    };
    assert.deepEqual(await failing('quickstart.eval.yaml', 'known_figures'), [2, 14]);
    assert.deepEqual(await failing('tool-calls.eval.yaml', 'tool_name_match'), [4, 6]);
  });

  it('gate a pull request with the command in their workflow', async () => {
    const project = await copy();
    const { steps } = parse(project.read('github-workflow.yml')).jobs.evaluate;
    const [, args] = steps.find(({ run }) => run?.includes('evalpad')).run.split(' evalpad ');
    assert.equal((await project.command(...args.split(' '))).status, 0);
    assert.match(project.read('report.md'), /✓ resolution\/mean/);
  });

  it('miss their thresholds when the judge is harsh', async () => {
    const project = await copy(() => '{"score":1,"pairwise_choice":"SAME"}');
    assert.equal((await project.command('run', 'judged.eval.yaml')).status, 1);
  });
});
