import assert from 'node:assert/strict';
import { jsonl } from '../support/scratch.js';
import { failing, useVertexProjects } from './project.js';

const METHOD = ':evaluateInstances';
const ROWS = [
  { source: 'Hallo', response: 'Hello', reference: 'Hi' },
  { source: 'Danke', response: 'Thanks', reference: ['Thank you', 'Ta'] },
];
const evalFile = (...metrics) => `dataset: rows.jsonl\nmetrics: [${metrics.join(', ')}]\n`;
const byLength = ({ instance }) => ({ score: (instance.reference ?? '').length / 10 });

describe('comet and metricx', () => {
  const open = useVertexProjects();
  const project = (metrics, options, rows = ROWS) =>
    open({ 'rows.jsonl': jsonl(rows), 'a.eval.yaml': evalFile(...metrics) }, options);

  it('score by the best reference, and are not asked twice', async () => {
    const metrics = ['{ metric: comet, source_language: de, target_language: en }', 'metricx'];
    const { run, bodies, command } = await project(metrics, { result: byLength });
    assert.match((await command('run', 'a.eval.yaml', '--dry-run')).stdout, /6 new calls/);
    const { rows } = await run('a.eval.yaml');
    const scores = rows.map((row) => [row['comet/score'], row['metricx/score']]);
    assert.deepEqual(scores, [
      [0.2, 0.2],
      [0.9, 0.2],
    ]);
    assert.deepEqual(
      bodies(METHOD).find(({ cometInput }) => cometInput?.instance.source === 'Hallo').cometInput,
      {
        metricSpec: { version: 'COMET_22_SRC_REF', sourceLanguage: 'de', targetLanguage: 'en' },
        instance: { source: 'Hallo', prediction: 'Hello', reference: 'Hi' },
      },
    );
    assert.equal((await run('a.eval.yaml')).runs[0].usage.cache_hits, 6);
    assert.equal(bodies(METHOD).length, 6);
  });

  for (const [version, row] of [
    ['METRICX_24_SRC', { source: 'Hallo' }],
    ['METRICX_24_REF', { reference: 'Hi' }],
  ]) {
    it(`need only ${Object.keys(row)} as ${version}`, async () => {
      const metrics = [`{ metric: metricx, version: ${version} }`];
      const result = () => ({ score: 0 });
      const { run, bodies } = await project(metrics, { result }, [{ ...row, response: 'Hello' }]);
      assert.equal((await run('a.eval.yaml')).figures['metricx/mean'], 0);
      const instance = { prediction: 'Hello', ...row };
      assert.deepEqual(bodies(METHOD), [{ metricxInput: { metricSpec: { version }, instance } }]);
    });
  }

  it('leave a row with no score unscored, where 0 would be perfect', async () => {
    const { run } = await project(['metricx'], { result: () => ({}) });
    const { status, rows } = await run('a.eval.yaml');
    assert.equal(status, 3);
    assert.equal(rows[0]['metricx/error'], 'Vertex AI gave no score.');
  });

  it('wait out a 429, and renew a token that has expired', async () => {
    const throttle = failing(METHOD, { status: 429, retryDelay: 0.05 });
    const fault = (call) => (vertex.calls.length === 1 && vertex.expireToken(), throttle(call));
    const { run, vertex } = await project(['comet'], { fault });
    assert.equal((await run('a.eval.yaml')).figures['comet/scored'], 2);
    assert.ok(vertex.calls.length >= 5);
  });

  const disabled = [{ reason: 'SERVICE_DISABLED' }];
  for (const [what, fault, advice] of [
    ['a disabled API', { status: 403, details: disabled }, /gcloud services enable aiplatform/],
    ['a missing permission', { status: 403 }, /--role roles\/aiplatform\.user/],
    ['refused credentials', { status: 401 }, /gcloud auth application-default login/],
    ['a location without the service', { status: 404 }, /GOOGLE_CLOUD_LOCATION/],
  ]) {
    it(`say what mends ${what}`, async () => {
      const { command } = await project(['comet'], { fault: () => fault });
      const { status, stderr } = await command('run', 'a.eval.yaml');
      assert.equal(status, 2);
      assert.match(stderr, advice);
    });
  }

  it('say what mends missing credentials', async () => {
    const { command, env, vertex } = await project(['comet']);
    env.GOOGLE_APPLICATION_CREDENTIALS += '.gone';
    assert.match((await command('run', 'a.eval.yaml')).stderr, /application-default login/);
    assert.deepEqual(vertex.calls, []);
  });
});
