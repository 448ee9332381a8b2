import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { evalpad } from '../../support/command.js';
import { jsonl } from '../../support/scratch.js';
import { eventually, openEditor } from '../support/editor.js';

const TAKEN = 'Rate {response}, as I always have.\n';
const CRITERION = 'It is polite: no <img src=x> and no {braces}.';

describe('Customize', () => {
  let editor, page;
  const field = (name) => page.getByRole('textbox', { name });
  const click = (name) => page.getByRole('button', { name }).click();
  const prompt = () => page.getByLabel('User').locator('pre');
  const read = (name) => readFileSync(join(editor.folder, name), 'utf8');

  async function customizeFluency() {
    await editor.openSidebar();
    const group = editor.treeItem(/^Pointwise/);
    if ((await group.getAttribute('aria-expanded')) !== 'true') await group.click();
    await editor.treeAction(/^fluency/, 'Customize');
    page = await editor.webview('Customize fluency');
  }

  async function holdsTheEdit() {
    page = await editor.webview('Customize fluency');
    assert.equal(await field('Criterion 3: description').inputValue(), CRITERION);
  }

  before(async () => {
    const rows = jsonl([{ prompt: 'Where is my order?', response: 'It ships <b>today</b>.' }]);
    editor = await openEditor({ files: { 'support.jsonl': rows, 'taken.metric.md': TAKEN } });
  });
  after(() => editor?.close());

  it("starts from the template's own criteria, and shows the prompt as it is edited", async () => {
    await customizeFluency();
    assert.match(await field('Criterion 1: description').inputValue(), /^Grammar/);
    await click('Add a criterion');
    await page.locator('#criterion-2:focus').waitFor();
    await editor.type('Tone');
    await page.getByRole('alert').getByText('Describe the criterion "Tone".').waitFor();
    await field('Criterion 3: description').pressSequentially(CRITERION);
    await prompt().getByText(`Tone: ${CRITERION}`).waitFor();
    assert.deepEqual(await page.locator('mark').allTextContents(), ['{prompt}', '{response}']);
  });

  it('fills the prompt from the dataset once one is selected', async () => {
    await editor.runCommand('Evalpad: Select Dataset');
    await editor.pick('support.jsonl');
    await page.locator('mark').getByText('It ships <b>today</b>.').waitFor();
    await editor.screenshotThemes('customize');
  });

  it('keeps the form when its tab is hidden, reloaded or closed', async () => {
    await editor.openFile('taken.metric.md');
    await editor.tab('Customize fluency').click();
    await holdsTheEdit();
    await editor.reload();
    await holdsTheEdit();
    await editor.runCommand('View: Close All Editors');
    await customizeFluency();
    await holdsTheEdit();
  });

  it('asks before it replaces a file', async () => {
    await field('Metric name').fill('taken');
    await click('Save metric');
    await editor.dialog().getByText('taken.metric.md already exists').waitFor();
    await editor.dialog().getByRole('button', { name: 'Cancel' }).click();
    assert.equal(read('taken.metric.md'), TAKEN);
  });

  it('saves and opens a metric file that sends the prompt it showed', async () => {
    const shown = await prompt().textContent();
    await field('Metric name').fill('polite é');
    await click('Save metric');
    await editor.activeFile('polite é.metric.md');
    const args = ['preview', 'polite é.metric.md', '--row', '1', '--dataset', 'support.jsonl'];
    const { stdout, stderr } = await evalpad(args, { cwd: editor.folder });
    assert.ok(stdout.includes(shown), stdout + stderr);
  });

  it('discards changes on request', async () => {
    await customizeFluency();
    assert.equal(await field('Metric name').inputValue(), 'my_fluency');
    await click('Remove grade 3');
    await click('Discard changes');
    await editor.dialog().getByRole('button', { name: 'Discard' }).click();
    await eventually(async () =>
      assert.equal(await field('Rubric line 3: grade').inputValue(), '3'),
    );
  });

  it('makes a new pairwise metric, and hands it over as free-form text', async () => {
    await editor.runCommand('Evalpad: New Metric');
    page = await editor.webview('New Metric');
    await page.getByRole('combobox', { name: 'Kind' }).click();
    await page.getByRole('option', { name: 'Pairwise' }).click();
    await prompt().getByText('Response B meets').waitFor();
    await editor.screenshot('new-metric');
    await click('Edit as text');
    await editor.activeFile('my_metric.metric.md');
    await eventually(() =>
      assert.match(read('my_metric.metric.md'), /\n---\n.*\{baseline_model_response\}/s),
    );
  });
});
