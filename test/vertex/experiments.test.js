import assert from 'node:assert/strict';
import { metricFile, responses } from '../cli/project.js';
import { jsonl } from '../support/scratch.js';
import { useVertexProjects } from './project.js';

const CONTEXTS = 'projects/test-project/locations/global/metadataStores/default/contexts';
const FILES = {
  'rows.jsonl': jsonl(responses(1)),
  'm.metric.md': metricFile(),
  'warm.candidate.md':
    '---\nmodel: local/w\ngeneration_config: { top_k: 3, stop_sequences: [END] }\n---\nWarmly: <prompt>',
  'a.eval.yaml':
    'dataset: rows.jsonl\ncandidates: [./warm.candidate.md]\nmetrics: [./m.metric.md]\nexperiment: Café Tone',
};

describe('evalpad vertex log', () => {
  const open = useVertexProjects();

  it("logs a run's parameters and summary when asked, and no row", async () => {
    const { run, command, vertex, folder } = await open(FILES);
    const [{ id }] = (await run('a.eval.yaml')).runs;
    assert.deepEqual(vertex.calls, []);

    assert.match((await command('vertex', 'log', id)).stdout, /experiment cafe-tone: https:/);
    const logged = () => vertex.contexts.get(`${CONTEXTS}/cafe-tone-${id}`);
    const { parentContexts, schemaTitle, metadata } = logged();
    assert.deepEqual(
      [parentContexts, schemaTitle],
      [[`${CONTEXTS}/cafe-tone`], 'system.ExperimentRun'],
    );
    const { dataset_fingerprint: fingerprint, ...parameters } = metadata._params;
    assert.match(fingerprint, /^\w{32}$/);
    assert.deepEqual(parameters, {
      ...{ dataset: 'rows.jsonl', row_count: 1, candidate: 'warm', model_name: 'local/w' },
      ...{ prompt_template: 'Warmly: {prompt}', top_k: 3, stop_sequences: '["END"]' },
      ...{ 'm/judge': 'local/judge', 'm/sampling_count': 1 },
    });
    assert.deepEqual([metadata._metrics['m/mean'], metadata._state], [1, 'COMPLETE']);
    assert.ok(!('m/std' in metadata._metrics));
    for (const secret of ['question 0', folder])
      assert.ok(!JSON.stringify(vertex.calls).includes(secret));

    await command('runs', 'name', id, 'best');
    assert.equal((await command('vertex', 'log', 'best')).status, 0);
    assert.deepEqual([logged().metadata._params.run_name, vertex.contexts.size], ['best', 2]);
  });

  it('makes an id that Google takes of any name', async () => {
    const { run, command } = await open(FILES);
    const [{ id }] = (await run('m.metric.md')).runs;
    for (const [flags, expected] of [
      [[], 'evalpad-m'],
      [['--experiment', 'X'.repeat(200)], 'x'.repeat(98)],
    ]) {
      const { stdout } = await command('vertex', 'log', id, '--json', ...flags);
      assert.equal(JSON.parse(stdout).experiment, expected);
    }
  });
});
