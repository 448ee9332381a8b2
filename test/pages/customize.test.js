import assert from 'node:assert/strict';
import { join } from 'node:path';
import { predefinedNames } from '../../src/catalog/catalog.js';
import { previewRow } from '../../src/core/run/preview.js';
import { customizeService } from '../../src/engine/customize-service.js';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { contextOf } from './engine.js';

const COLUMNS = ['prompt', 'response', 'baseline_model_response', 'history', 'context', 'source'];
const OWN = `---
name: calm
dataset: rows.jsonl
column_mapping: { response: source }
sampling_count: 2
criteria: { Calm: It soothes. }
rating_rubric: { 0: No., 1: Yes. }
evaluation_steps: { First: Read it. }
few_shot_examples: ["Sorry! gets 1"]
---
`;

describe('the Customize form', () => {
  const row = { ...Object.fromEntries(COLUMNS.map((it) => [it, `the ${it}`])), meta: { id: 7 } };
  const root = scratchFolder({
    'rows.jsonl': jsonl([row]),
    'own.metric.md': OWN,
    'free.metric.md': 'Rate {response}',
  });
  const dataset = join(root, 'rows.jsonl');
  const context = contextOf({ root, selectedDataset: dataset });
  const service = customizeService(context);
  const noDataset = customizeService(contextOf({ root }));
  const fluency = async (fields) => ({
    ...(await service.metricForm({ name: 'fluency' })),
    ...fields,
  });

  /** What a run would send and how it would grade, for a metric by name or as a file's text. */
  async function behaviour({ metric = join(root, 'saved.metric.md'), text }) {
    const workspace = { ...(await context.workspace()), unsaved: text && { [metric]: text } };
    const request = { file: dataset, metrics: [metric] };
    const { plans, problems } = await previewRow(request, 0, workspace, context.scans);
    assert.deepEqual(problems, []);
    const { kind, scale, best, pass, samplingCount } = plans[0].plan.metrics[0];
    const requests = plans[0].requests.map((sent) => sent.request);
    return { kind, scale, best, pass, samplingCount, requests };
  }

  const saved = async (form, layout) =>
    behaviour({ text: await service.metricFormText(form, root, layout) });

  for (const name of predefinedNames()) {
    it(`shows and saves ${name} itself when untouched`, async () => {
      const form = await service.metricForm({ name });
      const original = await behaviour({ metric: name });
      const shown = await service.previewMetricForm(form, root);
      assert.deepEqual(shown.prompt.request, original.requests[0]);
      assert.deepEqual(await saved(form, 'guided'), original);
      assert.deepEqual(await saved(form, 'free-form'), original);
    });
  }

  it("keeps the keys of the user's own metric that have no field", async () => {
    const file = join(root, 'own.metric.md');
    const form = JSON.parse(JSON.stringify(await service.metricForm({ name: 'calm', file })));
    const original = await behaviour({ metric: file });
    assert.deepEqual(await saved(form, 'guided'), original);
    assert.deepEqual(await saved(form, 'free-form'), original);
  });

  it('has no form for free-form text or a computed metric', async () => {
    assert.equal(await service.metricForm({ file: join(root, 'free.metric.md') }), undefined);
    await assert.rejects(service.metricForm({ name: 'exact_match' }), /has no rubric/);
  });

  it('keeps what is typed as text, in both layouts', async () => {
    const text = 'Say "x: y" #1\n---\n{response} <prompt> {% if %} \\{a} {{b}}';
    const form = await fluency({ criteria: [['__proto__', text]] });
    const guided = await saved(form, 'guided');
    assert.ok(guided.requests[0].messages[0].text.includes(`__proto__: ${text}`));
    assert.deepEqual(await saved(form, 'free-form'), guided);
  });

  it('shows placeholders when no dataset is selected', async () => {
    const form = { ...(await service.metricForm({})), inputs: 'prompt, meta.id' };
    const { errors, prompt } = await noDataset.previewMetricForm(form, root);
    assert.deepEqual(errors, []);
    const { text } = prompt.request.messages[0];
    const values = prompt.marks.map(({ start, end }) => text.slice(start, end));
    assert.deepEqual(values, ['{prompt}', '{meta.id}', '{response}']);
  });

  it('warns of a column that the dataset lacks, and still saves', async () => {
    const form = await fluency({ inputs: 'policy' });
    const { errors, warnings } = await service.previewMetricForm(form, root);
    assert.deepEqual(errors, []);
    assert.match(warnings[0], /policy/);
    assert.match(await service.metricFormText(form, root, 'guided'), /policy/);
  });

  const twice = [
    ['1', 'Bad.'],
    ['2', 'Good.'],
    ['2 ', 'Fine.'],
  ];
  for (const [fault, fields, message] of [
    ['a repeated grade', { rubric: twice }, /grade "2" is there twice/],
    ['a criterion with no name', { criteria: [['', 'Kind.']] }, /"Kind." needs a name/],
    ['no criteria', { criteria: [['', ' ']] }, /Add a criterion/],
    ['a name that leaves the folder', { name: '../x' }, /name that a file can have/],
    ['a pass mark that is no comparison', { pass: 'four' }, /pass/],
  ]) {
    it(`does not save ${fault}`, async () => {
      await assert.rejects(service.metricFormText(await fluency(fields), root, 'guided'), message);
    });
  }
});
