import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { directTransport } from '../../src/core/models/direct-transport.js';
import { downloadDataset } from '../../src/core/vertex/batch/download.js';
import { draftEvaluation } from '../../src/core/vertex/batch/draft.js';
import { metricFile, responses } from '../cli/project.js';
import { jsonl, parseJsonl } from '../support/scratch.js';
import { failing, useVertexProjects } from './project.js';

const METHOD = ':evaluateDataset';
const SUBMIT = ['vertex', 'submit', '--bucket', 'gs://bucket/team/'];
const judged = (keys, template) => metricFile(keys, template).replace('judge: local/judge\n', '');
const byNumber = ({ instance }) => {
  const score = Number(instance.response.at(-1)) + 1;
  return { score, explanation: `For ${instance.response}.` };
};
const FILES = { 'rows.jsonl': jsonl(responses(5)), 'm.metric.md': judged() };
const evalFile = (metrics, more = '') => `dataset: rows.jsonl\nmetrics: [${metrics}]\n${more}`;

describe('evalpad vertex submit, status and fetch', () => {
  const open = useVertexProjects();

  async function submitAndFetch(project, ...args) {
    const submitted = await project.command(...SUBMIT, ...args);
    assert.ok(submitted.stdout, submitted.stderr);
    const fetched = await project.command('vertex', 'fetch', '--json', '--output', 'out.jsonl');
    assert.ok(fetched.stdout, fetched.stderr);
    const [run] = JSON.parse(fetched.stdout).runs;
    return { ...fetched, said: submitted.stderr, run, rows: parseJsonl(project.read('out.jsonl')) };
  }

  it('follow a job from one process to the next, and store it as a run', async () => {
    const { command, vertex, bodies, folder } = await open(FILES, { result: byNumber });
    vertex.held = true;
    const id = (await command(...SUBMIT, 'm.metric.md')).stdout.trim();
    const prefix = `gs://bucket/team/evalpad/${id}`;
    assert.deepEqual(bodies(METHOD), [
      {
        dataset: { gcsSource: { uris: [`${prefix}/instances-1.jsonl`] } },
        outputConfig: { gcsDestination: { outputUriPrefix: `${prefix}/results-1` } },
        metrics: [
          {
            pointwiseMetricSpec: { metricPromptTemplate: 'Grade this: {response}' },
            aggregationMetrics: ['AVERAGE'],
          },
        ],
        autoraterConfig: {
          autoraterModel:
            'projects/test-project/locations/global/publishers/google/models/gemini-3.8-flash',
          samplingCount: 1,
        },
      },
    ]);
    assert.doesNotMatch(vertex.objects.get(`${prefix}/instances-1.jsonl`), /question/);
    const state = async () =>
      JSON.parse((await command('vertex', 'status', '--json')).stdout).jobs[0].state;
    assert.equal(await state(), 'running');
    assert.match((await command('vertex', 'fetch', id)).stderr, /still running/);

    // Neither pruning the store nor editing the dataset reaches a job's rows.
    rmSync(join(folder, '.evalpad/rows'), { recursive: true });
    rmSync(join(folder, 'rows.jsonl'));
    vertex.held = false;
    assert.equal(await state(), 'ready');
    assert.equal((await command('vertex', 'fetch', id.slice(-6))).status, 0);
    assert.equal(await state(), 'fetched');
    assert.ok(vertex.calls.filter(({ path }) => path === '/storage/v1/b/bucket/o').length > 1);

    await command('runs', 'delete', id);
    await command('vertex', 'fetch');
    const { runs } = JSON.parse((await command('runs', '--json')).stdout);
    assert.deepEqual(
      runs.map((run) => [run.id, run.summary_metrics['m/mean']]),
      [[id, 3]],
    );
  });

  it('match results by content, and say why a row has none', async () => {
    const texts = ['a 0', 'b 1', 'a 0', null, 'lost 2', 'blank 2', 'off 8', '"é\n{x}" 3'];
    const result = (asked) => {
      const { response } = asked.instance;
      return response === 'lost 2' ? null : response === 'blank 2' ? {} : byNumber(asked);
    };
    const rows = jsonl(texts.map((response) => ({ response })));
    const project = await open({ ...FILES, 'rows.jsonl': rows }, { result });
    const fetched = await submitAndFetch(project, 'm.metric.md');
    assert.deepEqual(
      fetched.rows.map((row) => row['m/score'] ?? row['m/error']),
      [
        ...[1, 2, 1, 'This row has no "response".', 'Vertex AI returned no result for this row.'],
        ...['Vertex AI gave no score.', 'The score 9 is off the scale (1 to 5).', 4],
      ],
    );
    assert.equal(fetched.rows[1]['m/explanation'], 'For b 1.');
    assert.equal(fetched.status, 3);
    assert.match(fetched.said, /6 calls to vertex\/gemini/);
  });

  it('give each metric its own operation, and keep the others when one fails', async () => {
    const files = {
      'rows.jsonl': jsonl([{ response: 7, reference: 'x' }]),
      'a.eval.yaml': evalFile('rouge_1, { metric: rouge_l, use_stemmer: true }, bleu, exact_match'),
    };
    const result = ({ spec }) => ({ score: { rouge1: 0.25, rougeL: 0.5 }[spec.rougeType] ?? 0 });
    const failure = ({ metrics }) => metrics[0].bleuSpec && { code: 13, message: 'It broke.' };
    const project = await open(files, { result, failure });
    const { rows, said } = await submitAndFetch(project, 'a.eval.yaml');
    assert.deepEqual(
      ['rouge_1/score', 'rouge_l/score', 'bleu/error', 'exact_match/score'].map(
        (key) => rows[0][key],
      ),
      [0.25, 0.5, 'Vertex AI failed: It broke.', 0],
    );
    const uploads = [...project.vertex.objects].filter(([uri]) => uri.includes('instances'));
    assert.deepEqual(
      uploads.map(([, text]) => text),
      ['{"prediction":"7","reference":"x"}\n'],
    );
    assert.match(said, /rouge_1, rouge_l: Vertex AI's ROUGE reads only a-z/);
  });

  it('store no run for a job that failed', async () => {
    const { command } = await open(FILES, { failure: () => ({ code: 3, message: 'Bad judge.' }) });
    const { status, stderr } = await command(...SUBMIT, 'm.metric.md', '--wait');
    assert.equal(status, 2);
    assert.match(stderr, /Vertex AI failed: Bad judge/);
    assert.match((await command('vertex', 'status')).stdout, /failed .*Bad judge/);
    assert.match((await command('runs')).stdout, /No runs/);
  });

  it('show the baseline first, as the service takes it to be', async () => {
    const files = {
      'rows.jsonl': jsonl([{ neu: 'good', alt: 'bad', Frage_ü: { a: 1 } }]),
      'p.metric.md':
        '---\ndataset: rows.jsonl\npair: { baseline: alt, candidate: neu }\n---\n{Frage_ü} A: {neu} B: {alt}',
    };
    const project = await open(files);
    const { rows } = await submitAndFetch(project, 'p.metric.md');
    const [{ metrics, dataset, autoraterConfig }] = project.bodies(METHOD);
    assert.equal(
      metrics[0].pairwiseMetricSpec.metricPromptTemplate,
      '{Frage_u} A: {baseline_model_response} B: {response}',
    );
    assert.deepEqual(JSON.parse(project.vertex.objects.get(dataset.gcsSource.uris[0])), {
      Frage_u: '{"a":1}',
      response: 'good',
      baseline_model_response: 'bad',
    });
    assert.equal(autoraterConfig.flipEnabled, true);
    assert.equal(rows[0]['p/pairwise_choice'], 'CANDIDATE');
  });

  it('name what the service does not take before anything is sent', async () => {
    const files = {
      ...FILES,
      'rows.jsonl': jsonl([{ response: 'a 1', reference: 'b' }]),
      'own.metric.md': metricFile(),
      'words.metric.md': judged().replace('[1, 2, 3, 4, 5]', '{ Yes: 1, No: 0 }'),
      'a.eval.yaml': evalFile(
        './m.metric.md, chrf, ./own.metric.md, ./words.metric.md, { metric: exact_match, trim: true }',
        'thresholds: { chrf/mean: "> 0.5", m/mean: "> 4" }',
      ),
    };
    const project = await open(files, { result: byNumber });
    const { status, stderr } = await project.command(...SUBMIT, 'a.eval.yaml');
    assert.equal(status, 2);
    assert.deepEqual(stderr.match(/(?<=does not take )\w+/g), [
      'chrf',
      'own',
      'words',
      'exact_match',
    ]);
    assert.deepEqual(project.vertex.calls, []);

    const fetched = await submitAndFetch(project, 'a.eval.yaml', '--skip-unsupported');
    assert.match(fetched.said, /chrf.*left out, and so is its threshold/);
    assert.deepEqual(
      fetched.run.thresholds.map(({ key }) => key),
      ['m/mean'],
    );
    assert.equal(fetched.status, 1);
  });

  for (const [what, args, message, files] of [
    [
      'a literal {name}',
      SUBMIT,
      /m\.metric\.md:\d+:\d+: .*\{x\}/,
      { 'm.metric.md': judged('', '\\{x} {response}') },
    ],
    ['no bucket', ['vertex', 'submit'], /--bucket/],
    [
      'a bucket that is an address',
      ['vertex', 'submit', '--bucket', 'https://b/c'],
      /gs:\/\/bucket/,
    ],
    ['responses to generate', [...SUBMIT, '--model', 'local/m'], /generates none/],
    ['a dry run', [...SUBMIT, '--dry-run'], /Uploads 5 rows of rows\.jsonl \(response\) to gs:/],
  ]) {
    it(`send nothing, and keep nothing, for ${what}`, async () => {
      const { command, vertex, folder } = await open({ ...FILES, ...files });
      const { stdout, stderr } = await command(...args, 'm.metric.md');
      assert.match(stdout + stderr, message);
      assert.deepEqual(vertex.calls, []);
      const kept = readdirSync(join(folder, '.evalpad'), { recursive: true });
      assert.deepEqual(
        kept.filter((name) => /vertex./.test(name)),
        [],
      );
    });
  }

  it('read a gs:// dataset where it is, or convert it where they must', async () => {
    const project = await open(FILES, { result: byNumber });
    const { objects } = project.vertex;
    objects.set('gs://bucket/in/a b.jsonl', jsonl([...responses(3), ...responses(1)]));
    objects.set('gs://bucket/in/b.csv', 'answer\nx 4\n');
    const first = await submitAndFetch(
      project,
      'm.metric.md',
      '--dataset',
      'gs://bucket/in/a b.jsonl',
    );
    assert.deepEqual(
      first.rows.map((row) => row['m/score']),
      [1, 2, 3, 1],
    );
    assert.ok(![...objects.keys()].some((uri) => uri.includes('instances')));

    const flags = ['--metric', 'm.metric.md', '--map', 'response=answer'];
    const second = await submitAndFetch(project, 'gs://bucket/in/b.csv', ...flags);
    assert.equal(second.rows[0]['m/score'], 5);
  });

  it('move a large file in pieces, whatever part of each is kept', async () => {
    const rows = [0, 1, 2].map((i) => ({ response: `${'é'.repeat(1_500_000)} ${i}` }));
    const result = (asked) => ({ score: byNumber(asked).score });
    const project = await open(
      {
        ...FILES,
        'rows.jsonl': jsonl([
          ...rows,
          ...rows.map(({ response }) => ({ response: `x${response}` })),
        ]),
      },
      { result, keepAtMost: 2 ** 22 },
    );
    const fetched = await submitAndFetch(project, 'm.metric.md');
    assert.deepEqual(
      fetched.rows.map((row) => row['m/score']),
      [1, 2, 3, 1, 2, 3],
    );
    assert.equal(project.vertex.calls.filter(({ method }) => method === 'PUT').length, 5);
  });

  it('wait out a 429, and renew a token that expires during the job', async () => {
    const throttle = failing(METHOD, { status: 429, retryDelay: 0.05 });
    const fault = (call) => (vertex.calls.length === 5 && vertex.expireToken(), throttle(call));
    const { command, vertex, bodies } = await open(FILES, { fault, polls: 1 });
    const { status, stdout } = await command(...SUBMIT, 'm.metric.md', '--wait', '--json');
    assert.equal(JSON.parse(stdout).runs[0].summary_metrics['m/scored'], 5);
    assert.equal(status, 0);
    assert.equal(bodies(METHOD).length, 2);
    assert.equal(vertex.calls.filter(({ path }) => path.includes('operations')).length, 3);
  });

  it('never start a job twice for want of an answer', async () => {
    const { command, bodies } = await open(FILES, { fault: failing(METHOD, { fault: 'reset' }) });
    assert.match(
      (await command(...SUBMIT, 'm.metric.md')).stderr,
      /did not say whether it started/,
    );
    assert.equal(bodies(METHOD).length, 1);
  });

  it('keep the operations that started when a later one is refused', async () => {
    const files = {
      'rows.jsonl': jsonl([{ response: 'a', reference: 'a' }]),
      'a.eval.yaml': evalFile('exact_match, bleu'),
    };
    const fault = ({ body }) => body.metrics?.[0].bleuSpec && { status: 400, message: 'No.' };
    const { rows } = await submitAndFetch(await open(files, { fault }), 'a.eval.yaml');
    assert.equal(rows[0]['exact_match/score'], 1);
    assert.match(rows[0]['bleu/error'], /not started.*400: No/);
  });

  it('give no corpus BLEU, which the service does not report', async () => {
    const project = await open({ 'rows.jsonl': jsonl([{ response: 'a', reference: 'a' }]) });
    const { run } = await submitAndFetch(project, 'rows.jsonl', '--metric', 'bleu');
    assert.deepEqual(
      [run.summary_metrics['bleu/mean'], run.summary_metrics['bleu/corpus']],
      [1, null],
    );
  });

  it('follow no job that came with the repository', async () => {
    const { command, vertex, folder } = await open(FILES);
    await command(...SUBMIT, 'm.metric.md');
    for (const args of [['init'], ['add', '--force', '.']])
      execFileSync('git', args, { cwd: folder, stdio: 'ignore' });
    const before = vertex.calls.length;
    assert.match((await command('vertex', 'fetch')).stderr, /no Vertex AI job/);
    assert.match((await command(...SUBMIT, 'm.metric.md')).stderr, /Git tracks this store/);
    assert.equal(vertex.calls.length, before);
  });

  it('send nothing from a workspace that is not trusted', async () => {
    const { env, vertex, folder } = await open(FILES);
    const workspace = { root: folder, trusted: false, settings: {} };
    const context = {
      workspace,
      transport: directTransport(env),
      signal: new AbortController().signal,
    };
    await assert.rejects(
      downloadDataset('gs://bucket/rows.jsonl', context),
      /Trust this workspace/,
    );
    const request = {
      file: join(folder, 'rows.jsonl'),
      metrics: ['bleu'],
      mapping: { reference: 'prompt' },
    };
    await assert.rejects(
      draftEvaluation(request, { bucket: 'bucket' }, context),
      /Trust this workspace/,
    );
    assert.deepEqual(vertex.calls, []);
  });

  it('say what mends a bucket that is missing or closed', async () => {
    const message = 'me does not have storage.objects.create access to the object.';
    const { command } = await open(FILES, { fault: failing('/o', { status: 403, message }) });
    assert.match(
      (await command(...SUBMIT, 'm.metric.md')).stderr,
      /gs:\/\/bucket --member .* roles\/storage\.objectUser/,
    );
    assert.match(
      (await command(...SUBMIT, 'm.metric.md', '--bucket', 'other')).stderr,
      /buckets create gs:\/\/other/,
    );
    assert.equal((await command('vertex', 'status')).stdout, 'No jobs yet.\n');
  });
});
