// A model this small judges badly. What must hold is that a real server takes our requests, and
// that what it answers becomes a verdict.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { predefinedNames, predefinedText } from '../../src/catalog/catalog.js';
import { directTransport } from '../../src/core/models/direct-transport.js';
import { listModels } from '../../src/core/models/listing.js';
import { evalpad } from '../support/command.js';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { startOllama } from './ollama.js';

const row = {
  history: 'User: Hello.\nAssistant: Hello! How can I help?',
  prompt: 'Paris is the capital of France. Which city is the capital of France?',
  response: 'Paris.',
  baseline_model_response: 'I think it is Lyon.',
  reference: 'Paris is the capital.',
};

describe('a real Ollama server', function () {
  this.timeout(20 * 60_000);
  let ollama;
  before(async () => (ollama = await startOllama()));
  after(() => ollama?.stop());

  async function run(files, ...args) {
    const cwd = scratchFolder({ 'rows.jsonl': jsonl([row]), ...files });
    const ended = await evalpad(['run', ...args, '--output', 'out.jsonl'], {
      cwd,
      env: ollama.env,
    });
    const results = () => readFileSync(join(cwd, 'out.jsonl'), 'utf8').trim().split('\n');
    return { ...ended, rows: () => results().map((line) => JSON.parse(line)) };
  }

  const judge = (metric, model = 'ollama/smollm2') =>
    run({}, 'rows.jsonl', '--metric', metric, '--judge', model, '--sampling-count', '2');

  for (const name of predefinedNames()) {
    it(`gives a verdict on the scale of ${name}`, async () => {
      const { status, stdout, stderr, rows } = await judge(name);
      assert.equal(status, 0, stdout + stderr);
      const [result] = rows();
      if (name.startsWith('pairwise_')) {
        assert.match(result[`${name}/pairwise_choice`], /^(BASELINE|CANDIDATE|TIE)$/);
      } else {
        const rubric = parse(predefinedText(name).split('---')[1]).rating_rubric;
        const scale = Object.keys(rubric).map(Number);
        // The score is the mean of two samples.
        const means = scale.flatMap((first) => scale.map((second) => (first + second) / 2));
        assert.ok(means.includes(result[`${name}/score`]), JSON.stringify(result));
      }
    });
  }

  it('finds a paraphrase more similar than an unrelated text', async () => {
    const reference = 'A cat is sleeping on the sofa.';
    const responses = [reference, 'The kitten naps on the couch.', 'Interest rates rose in March.'];
    const files = {
      'rows.jsonl': jsonl(responses.map((response) => ({ response, reference }))),
      'similar.eval.yaml':
        'dataset: rows.jsonl\nmetrics: [{ metric: embedding_similarity, model: ollama/minilm }]',
    };
    const { status, stderr, rows } = await run(files, 'similar.eval.yaml');
    assert.equal(status, 0, stderr);
    const [same, close, far] = rows().map((result) => result['embedding_similarity/score']);
    assert.ok(Math.abs(same - 1) < 1e-6 && close > 0.5 && far < 0.2, `${same} ${close} ${far}`);
  });

  it('leaves a row unscored when the server cuts its prompt', async () => {
    const files = { 'rows.jsonl': jsonl([{ ...row, response: 'Paris, France. '.repeat(1000) }]) };
    const flags = ['--metric', 'fluency', '--judge', 'ollama/smollm2', '--sampling-count', '1'];
    const { status, rows } = await run(files, 'rows.jsonl', ...flags);
    assert.equal(status, 3);
    assert.match(rows()[0]['fluency/error'], /Too long for the model/);
  });

  it('lists its models', async () => {
    const [{ models }] = await listModels(directTransport(ollama.env), ['ollama']);
    assert.ok(models.includes('ollama/smollm2:latest'), String(models));
  });

  it('says how to fetch a model that it does not have', async () => {
    const { status, stderr } = await judge('fluency', 'ollama/absent');
    assert.equal(status, 2);
    assert.match(stderr, /ollama pull absent/);
  });
});
