import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonl } from '../../support/scratch.js';
import { startStandIn } from '../../support/stand-in.js';
import { eventually, openEditor } from '../support/editor.js';

const IMPORTS = 'from vertexai.evaluation import EvalTask, PointwiseMetric';
const TEMPLATE =
  'TEMPLATE = """Rate the tone from 1 to 5.\nCustomer: {prompt}\nReply: {respones}"""';
const METRIC = 'tone = PointwiseMetric(metric="tone", metric_prompt_template=TEMPLATE)';
const TASK = 'EvalTask(dataset="rows.jsonl", metrics=[tone, "exact_match"]).evaluate()';

const notebook = (...sources) =>
  JSON.stringify({
    nbformat: 4,
    nbformat_minor: 2,
    metadata: { language_info: { name: 'python' } },
    cells: sources.map((source) => {
      return { cell_type: 'code', execution_count: null, metadata: {}, outputs: [], source };
    }),
  });

describe('Python in the editor', () => {
  let standIn, editor;
  const squiggles = () => editor.page.locator('.squiggly-error:visible');
  const projectFiles = () => readdirSync(editor.folder).filter((name) => !name.startsWith('.'));
  const line = (text) => editor.page.locator('.view-line:visible', { hasText: text });

  before(async () => {
    standIn = await startStandIn();
    editor = await openEditor({
      files: {
        'rows.jsonl': jsonl([
          { prompt: 'Where is my bike?', response: 'On its way.', reference: 'Sent.' },
        ]),
        'evals.py': `${[IMPORTS, TEMPLATE, METRIC, TASK].join('\n\n')}\n`,
        'book.ipynb': notebook(`%pip install pandas\n${IMPORTS}`, TEMPLATE, `${METRIC}\n${TASK}`),
        'other.py': 'class EvalTask:\n    pass\n\n\nEvalTask()\n',
      },
      settings: { 'evalpad.judge': 'local/judge', 'evalpad.samplingCount': 1 },
      env: standIn.env,
    });
  });
  after(() => Promise.all([editor.close(), standIn.close()]));

  it('starts no process for Python that does not use the SDK', async () => {
    await editor.openFile('other.py');
    await editor.type('"{');
    await editor.runCommand('Output: Focus on Output View');
    await editor.runCommand('Output: Show Output Channels...');
    await editor.pick('Evalpad');
    await editor.page.waitForTimeout(1500);
    assert.equal(await line(/Started.the/).count(), 0);
    assert.equal(await editor.codeLens('Run').count(), 0);

    await editor.openFile('evals.py');
    await line(/Started.the.engine/).waitFor();
    await editor.runCommand('View: Toggle Panel Visibility');
  });

  it('marks a misspelt placeholder, refuses to run it, and mends it', async () => {
    await eventually(async () => assert.equal(await squiggles().count(), 1));
    await editor.codeLens('Run').click();
    await editor.notification(/evals.py:5:9: .*no column "respones"/).waitFor();
    await editor.screenshot('python-diagnostic');
    assert.equal(standIn.requests.length, 0);

    await line('Reply:').click();
    await editor.press('F8');
    await editor.runCommand('Auto Fix...');
    await eventually(async () => assert.match(await editor.visibleText(), /Reply: \{response\}/));
    await editor.press('Escape');
  });

  it('runs the unsaved metric, and writes nothing into the project', async () => {
    const before = projectFiles();
    await editor.codeLens('Run').click();
    await eventually(() => assert.equal(standIn.requests.length, 1));
    assert.match(standIn.requests[0].prompt, /Customer: Where is my bike\?\nReply: On its way\./);
    await (await editor.webview(/./)).getByText('On its way.').first().waitFor();
    await editor.screenshot('python-run');
    assert.deepEqual(projectFiles(), before);
  });

  it('runs again from the code as it is now', async () => {
    await line('Customer:').click();
    await editor.press('End');
    await editor.type(' in a hurry');
    await (await editor.webview(/./)).getByRole('button', { name: /Run again/i }).click();
    await eventually(() => assert.match(standIn.requests.at(-1).prompt, /bike\? in a hurry\n/));
  });

  it('saves the metric as a file, and copies that as Python', async () => {
    await editor.codeLens('Save as metric file').click();
    await editor.activeFile('tone.metric.md');
    const saved = readFileSync(join(editor.folder, 'tone.metric.md'), 'utf8');
    assert.match(saved, /^---\ndataset: rows.jsonl\n---\nRate the tone/);
    await editor.runCommand('Evalpad: Copy as Python');
    await eventually(async () =>
      assert.match(await editor.clipboard(), /^tone = PointwiseMetric\(/m),
    );
  });

  it('checks, completes and runs across the cells of a notebook', async () => {
    await editor.runCommand('View: Close Editors in Other Groups');
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.runCommand('View: Show Explorer');
    await editor.treeItem('book.ipynb').click();
    await eventually(async () => assert.equal(await squiggles().count(), 1));
    await line('Reply:').click();
    await editor.press('End');
    for (const key of [...Array(3).fill('ArrowLeft'), ...Array(10).fill('Backspace')]) {
      await editor.press(key);
    }
    await editor.type('{ref');
    await editor.page.locator('.suggest-widget', { hasText: 'rows.jsonl' }).waitFor();
    await editor.screenshot('python-notebook');
    await editor.press('Tab');
    await eventually(async () => assert.equal(await squiggles().count(), 0));

    await editor.page.locator('.codelens-decoration a:visible', { hasText: 'Run' }).last().click();
    await eventually(() => assert.match(standIn.requests.at(-1).prompt, /Reply: Sent\.\n/));
  });
});
