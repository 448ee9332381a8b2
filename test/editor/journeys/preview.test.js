import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonl } from '../../support/scratch.js';
import { startStandIn } from '../../support/stand-in.js';
import { eventually, openEditor } from '../support/editor.js';

const HOSTILE = '<img src=x onerror="document.body.remove()"></pre><script>1</script> {prompt} $&';
const ROWS = [
  {
    prompt: 'My order is a week late and nobody answers.',
    response: 'I am sorry about the wait. It ships today, and I have refunded the delivery fee.',
    baseline_model_response: 'Delays happen.',
  },
  { prompt: 'Can I change my address?', response: HOSTILE, baseline_model_response: 'Yes.' },
  { prompt: 'Where is my invoice?', response: null, baseline_model_response: 'In your account.' },
];
const CALM = `---
dataset: support.jsonl
scale: [1, 2, 3, 4, 5]
system_instruction: You review support replies.
generation_config: { temperature: 0.5 }
---
Would a worried buyer feel better after this?

Customer: {prompt}
Reply: {response}
`;
const FILES = {
  'support.jsonl': jsonl(ROWS),
  'calm.metric.md': CALM,
  'loose.metric.md': 'Rate {response}',
  'warm.candidate.md': '---\nmodel: local/writer\n---\nAnswer warmly: {prompt}\n',
  'all.eval.yaml':
    'dataset: support.jsonl\ncandidates: [./warm.candidate.md]\nmetrics: [pairwise_fluency]\n',
};

describe('Preview Prompt', () => {
  let standIn, editor, page;
  let hanging = false;
  const marks = () => page.locator('mark').allTextContents();
  const showsRow = (index) =>
    eventually(async () => assert.equal((await marks())[0], ROWS[index].prompt));
  const click = (name) => page.getByRole('button', { name }).click();

  before(async () => {
    const scores = [5, 4, 5, 5];
    const reply = ({ model, schema }) => {
      if (hanging) return { fault: 'hang' };
      if (model === 'writer') return 'Of course, and gladly.';
      const verdict = schema.properties.score
        ? { score: scores[standIn.requests.length % scores.length] }
        : { pairwise_choice: 'SAME' };
      return JSON.stringify({ explanation: 'It apologises and <b>acts</b>.', ...verdict });
    };
    standIn = await startStandIn({ reply });
    editor = await openEditor({
      files: FILES,
      file: 'calm.metric.md',
      env: standIn.env,
      settings: { 'evalpad.judge': 'local/judge' },
    });
  });
  after(async () => {
    await editor?.close();
    await standIn.close();
  });

  it('shows the request with its values marked, and makes no call', async () => {
    await editor.titleButton('Preview Prompt').click();
    page = await editor.webview('Preview');
    await showsRow(0);
    assert.deepEqual(await marks(), [ROWS[0].prompt, ROWS[0].response]);
    await page.getByText('You review support replies.').waitFor();
    await page.getByText('local/judge · temperature 0.5').waitFor();
    assert.equal(standIn.requests.length, 0);
  });

  it('judges the row in one click, sending what it showed', async () => {
    const shown = await page.getByLabel('User').locator('pre').textContent();
    await click('Judge this row');
    await page.getByLabel('Result').getByText('It apologises and <b>acts</b>.').first().waitFor();
    assert.deepEqual(
      standIn.requests.map(({ prompt }) => prompt),
      Array(4).fill(shown),
    );
    await page.getByLabel('Result').getByText('4 samples', { exact: true }).waitFor();
    await editor.screenshotThemes('preview');
  });

  it('follows unsaved typing, and marks the verdict as older', async () => {
    await editor.tab('calm.metric.md').click();
    await editor.press('ControlOrMeta+End');
    await editor.type('Be strict.');
    await page.getByLabel('User').getByText('Be strict.').waitFor();
    await page.getByText('From before your last change').waitFor();
    await editor.screenshot('preview-stale');
  });

  it('shows a problem in place of the request', async () => {
    await editor.setText(CALM.replace('{response}', '{respones}'));
    await page.getByRole('alert').getByText('calm.metric.md:10').waitFor();
    assert.deepEqual(await marks(), []);
    await editor.screenshot('preview-problem');
    await editor.setText(CALM);
    await showsRow(0);
    await editor.press('ControlOrMeta+S');
  });

  it('steps by button, key, number and command, and keeps cells as text', async () => {
    await click('Next row');
    await showsRow(1);
    assert.equal((await marks())[1], HOSTILE);
    assert.equal(await page.locator('main img, main script, .result').count(), 0);
    await editor.press('ArrowLeft');
    await showsRow(0);
    await page.getByRole('textbox', { name: 'Row' }).fill('3');
    await page.getByText('This row has no "response".').waitFor();
    await editor.runCommand('Evalpad: Preview Previous Row');
    await showsRow(1);
  });

  it('follows the dataset on disk', async () => {
    writeFileSync(join(editor.folder, 'support.jsonl'), jsonl([...ROWS, ROWS[0]]));
    await page.getByLabel('Rows').getByText('of 4').waitFor();
  });

  it('cancels a judge that does not answer', async () => {
    hanging = true;
    const calls = standIn.requests.length;
    await click('Judge this row');
    await eventually(() => assert.ok(standIn.requests.length > calls));
    await click('Cancel');
    await page.getByRole('button', { name: 'Judge this row' }).waitFor();
    hanging = false;
    assert.equal(await page.getByLabel('Result').count(), 0);
  });

  it('comes back on its row after a reload', async () => {
    await editor.reload();
    page = await editor.webview('Preview');
    await showsRow(1);
  });

  it('follows the active file, to a candidate and both orders of a pair', async () => {
    await editor.tab('calm.metric.md').click();
    await editor.openFile('all.eval.yaml');
    await page.getByText('Answer warmly:').waitFor();
    await click('Judge this row');
    await page.getByLabel('Result').getByText('Of course, and gladly.').waitFor();
    const sides = async () => (await marks()).slice(-2);
    assert.deepEqual(await sides(), ['Yes.', 'Of course, and gladly.']);
    await click('Swapped');
    await eventually(async () =>
      assert.deepEqual(await sides(), ['Of course, and gladly.', 'Yes.']),
    );
    await editor.screenshot('preview-eval');
  });

  it('offers to select a dataset for a template that has none', async () => {
    await editor.tab('calm.metric.md').click();
    await editor.openFile('loose.metric.md');
    await page.getByText('The preview fills this template').waitFor();
    await editor.screenshot('preview-empty');
    await click('Select a dataset');
    await editor.pick('support.jsonl');
    await eventually(async () => assert.deepEqual(await marks(), [HOSTILE]));
  });
});
