import assert from 'node:assert/strict';
import { LabelledRun } from '../../src/core/calibration/labelled-run.js';
import { Store } from '../../src/core/store/store.js';
import { choice, metricFile, responses, verdict } from '../cli/project.js';
import { jsonl, parseJsonl } from '../support/scratch.js';
import { useVertexProjects } from './project.js';

const TUNE = ['vertex', 'tune', 'm.metric.md', '--bucket', 'bucket'];
const JUDGE = 'vertex/projects/test-project/locations/global/endpoints/1';
const gradeOf = (text) => (Number(/answer (\d+)/.exec(text)[1]) % 5) + 1;
const labelled = (count) =>
  responses(count).map((row) => ({ ...row, 'm/human_rating': gradeOf(row.response) }));
const FILES = {
  'rows.jsonl': jsonl([...labelled(20), { response: 'no label' }]),
  'm.metric.md': metricFile('system_instruction: Be fair.'),
};
const turns = (text) =>
  parseJsonl(text).map(({ contents }) => contents.map(({ parts }) => parts[0].text));

describe('evalpad vertex tune', () => {
  const open = useVertexProjects();

  async function examples(files, ...flags) {
    const { command, read, vertex } = await open({ ...FILES, ...files });
    const { stderr } = await command(...TUNE, '--dry-run', '--save-examples', 'out', ...flags);
    assert.doesNotMatch(stderr, /^(?!.*warning).+/m);
    assert.deepEqual(vertex.calls, []);
    return ['training', 'validation'].map((name) => turns(read(`out/${name}.jsonl`)));
  }

  it('teaches what the judge is asked, and checks it only on what was held out', async () => {
    const reply = ({ prompt }) => verdict(gradeOf(prompt), '');
    const { command, bodies, vertex, standIn, write } = await open(FILES, { polls: 1 }, { reply });
    const tuned = await command(...TUNE, '--epochs', '3', '--adapter-size', '4', '--wait');
    assert.equal(tuned.stdout, `${JUDGE}\n`, tuned.stderr);
    const [{ baseModel, supervisedTuningSpec: spec }] = bodies('/tuningJobs');
    assert.equal(baseModel, 'gemini-3.5-flash');
    assert.deepEqual(spec.hyperParameters, { epochCount: 3, adapterSize: 'ADAPTER_SIZE_FOUR' });
    const text = vertex.objects.get(spec.trainingDatasetUri);
    const [training, validation] = [text, vertex.objects.get(spec.validationDatasetUri)].map(turns);
    assert.deepEqual([training.length, validation.length], [16, 4]);
    assert.match(text, /"systemInstruction":.*Be fair/);
    for (const [asked, answer] of training) assert.equal(answer, verdict(gradeOf(asked), ''));

    const offered = /evalpad (calibrate .*)/.exec(tuned.stderr)[1].split(' ');
    const checked = await command(...offered, '--json');
    assert.equal(JSON.parse(checked.stdout).metrics.m.n, 4, checked.stderr);
    const asked = standIn.requests.map(({ prompt }) => prompt);
    assert.deepEqual(asked.sort(), validation.map(([prompt]) => prompt).sort());

    // The same holds, and needs no consent, once the file names the judge and its rows have moved.
    write('m.metric.md', FILES['m.metric.md'].replace('local/judge', JUDGE));
    write('rows.jsonl', jsonl(labelled(21).reverse()));
    const again = await command('calibrate', 'm.metric.md', '--json');
    assert.equal(JSON.parse(again.stdout).metrics.m.n, 5, again.stderr);
    assert.match((await command(...TUNE, '--dry-run')).stdout, /21 labelled rows/);
  });

  it('still knows the rows that it taught once the template reads fewer columns', async () => {
    const files = { ...FILES, 'm.metric.md': metricFile('', 'Grade <response> for <prompt>') };
    const { command, write } = await open(files, {}, { reply: () => verdict(1) });
    await command(...TUNE, '--wait');
    write('m.metric.md', metricFile());
    const { stdout } = await command('calibrate', 'm.metric.md', '--judge', JUDGE, '--json');
    const { n, left_out } = JSON.parse(stdout).metrics.m;
    assert.deepEqual([n, left_out.examples], [4, 16]);
  });

  it('teaches generated responses, from the run of this dataset with the most labels', async () => {
    const reply = ({ model, prompt }) =>
      model === 'writer' ? `new ${prompt.replace('question', 'answer')}` : verdict(gradeOf(prompt));
    const others = responses(30).map(({ prompt }) => ({ prompt: `secret ${prompt}` }));
    const files = { ...FILES, 'rows.jsonl': jsonl(labelled(20)), 'other.jsonl': jsonl(others) };
    const { command, run, folder, bodies, vertex } = await open(files, {}, { reply });
    const model = ['--model', 'local/writer'];
    assert.match((await command(...TUNE, ...model)).stderr, /Run this file, and label them first/);

    for (const dataset of ['rows.jsonl', 'other.jsonl']) {
      const { runs } = await run('m.metric.md', ...model, '--dataset', dataset);
      const stored = await new Store({ root: folder, settings: {} }).openRun(runs[0].id);
      const labelling = new LabelledRun([stored], 'm');
      const { rows } = await labelling.read(undefined, []);
      for (const i of rows.keys()) await labelling.label(rows, `${runs[0].id}/${i}`, (i % 5) + 1);
    }
    await run('m.metric.md', ...model, '--limit', '3');

    const tuned = await command(...TUNE, ...model, '--wait');
    assert.match(tuned.stderr, /Uploads 20 labelled rows of rows\.jsonl/);
    const [{ supervisedTuningSpec: spec }] = bodies('/tuningJobs');
    const training = turns(vertex.objects.get(spec.trainingDatasetUri));
    assert.equal(training.length, 16);
    for (const [asked, answer] of training) {
      assert.match(asked, /^Grade this: new answer/);
      assert.equal(answer, verdict(gradeOf(asked), ''));
    }
    const offered = /evalpad (calibrate .*)/.exec(tuned.stderr)[1].split(' ');
    const { n, accuracy } = JSON.parse((await command(...offered, '--json')).stdout).metrics.m;
    assert.deepEqual([n, accuracy], [4, 1]);
  });

  it('splits by the seed and the text, and keeps equal rows on one side', async () => {
    const held = async (rows, ...flags) => {
      const [training, validation] = await examples({ 'rows.jsonl': jsonl(rows) }, ...flags);
      const prompts = new Set(validation.map(([prompt]) => prompt));
      assert.ok(training.every(([prompt]) => !prompts.has(prompt)));
      return [...prompts].sort();
    };
    const first = await held(labelled(20));
    assert.deepEqual(await held([...labelled(20), ...labelled(20)].reverse()), first);
    assert.notDeepEqual(await held(labelled(20), '--seed', '1'), first);
  });

  it('teaches a pair in both orders', async () => {
    const rows = responses(10).map(({ prompt }) => {
      return { prompt, response: 'good', baseline_model_response: 'bad', pick: 'CANDIDATE' };
    });
    const metric =
      '---\ndataset: rows.jsonl\n---\n{prompt} A: {baseline_model_response} B: {response}';
    const [training] = await examples(
      { 'rows.jsonl': jsonl(rows), 'm.metric.md': metric },
      '--human',
      'pick',
    );
    assert.equal(training.length, 16);
    for (const [asked, answer] of training) {
      assert.equal(answer, choice(asked.includes('A: good') ? 'A' : 'B').replace('Because.', ''));
    }
  });

  it("answers in a scale's own words", async () => {
    const rows = jsonl(responses(10).map((row) => ({ ...row, 'm/human_rating': 'yes' })));
    const metric = metricFile().replace('[1, 2, 3, 4, 5]', '{ Yes: 0, No: 1 }');
    const [[[, answer]]] = await examples({ 'rows.jsonl': rows, 'm.metric.md': metric });
    assert.equal(answer, verdict('Yes', ''));
  });

  it('refuses too few labels, and sends nothing', async () => {
    const { command, vertex } = await open({ ...FILES, 'rows.jsonl': jsonl(labelled(9)) });
    assert.match((await command(...TUNE)).stderr, /at least 10 different rows, and m has 9/);
    assert.deepEqual(vertex.calls, []);
  });

  it('says why a job failed', async () => {
    const { command } = await open(FILES, { failure: () => ({ code: 3, message: 'Too long.' }) });
    await command(...TUNE);
    const { status, stderr } = await command('vertex', 'fetch');
    assert.deepEqual([status, stderr], [2, 'Vertex AI failed: Too long.\n']);
  });
});
