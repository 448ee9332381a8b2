import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { jsonl } from '../../support/scratch.js';
import { startStandIn } from '../../support/stand-in.js';
import { eventually, openEditor } from '../support/editor.js';
import { scoresOnScreen } from '../support/scores.js';

async function scoreWith(editor, metric) {
  await editor.quickPickItem('bleu').waitFor();
  await editor.quickInput.locator('input[type=text]').fill(metric);
  await editor.pick(metric);
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
}

describe('first steps', () => {
  let editor, standIn;
  beforeEach(async () => (standIn = await startStandIn({ models: ['small'] })));
  afterEach(() => standIn.close());
  after(() => editor?.close());

  it('lead from an empty folder to a score with no key, and then to a judge', async () => {
    const { OLLAMA_BASE_URL } = standIn.env;
    editor = await openEditor({ env: { OLLAMA_BASE_URL } });
    const step = async (title, button) => {
      const item = editor.page.locator('.getting-started-step', { hasText: title });
      await eventually(async () => {
        if ((await item.getAttribute('aria-expanded')) !== 'true')
          await item.locator('.step-title').click();
        // A step takes the focus a moment after it opens, which would dismiss a picker.
        await editor.page.waitForTimeout(1000);
        await item.getByRole('button', { name: button }).click({ timeout: 2000 });
      });
    };
    const done = (count) =>
      eventually(async () =>
        assert.equal(
          await editor.page.locator('.getting-started-step .codicon.complete').count(),
          count,
        ),
      );

    await editor.openSidebar();
    await editor.page.getByText('get started with a sample').click();
    await editor.page.getByText('Get Started with Evalpad').first().waitFor();
    await editor.screenshotThemes('walkthrough');
    await step('Select a dataset', 'Add Sample Dataset');
    await editor.activeFile('support.csv');
    await step('Get a first score', 'Run Evaluation');
    await scoreWith(editor, 'rouge_l_sum');
    await eventually(async () =>
      assert.match((await editor.decorations()).join(), /rouge_l_sum 0\.\d+/),
    );
    await done(2);
    assert.equal(standIn.requests.length, 0);
    await (await editor.webview('Results')).getByText('30 of 30 scored').waitFor();
    await editor.screenshot('walkthrough-first-score');

    await step('Select a judge', 'Select Judge');
    await editor.pick('ollama/small');
    await step('Say what good means', 'Add Sample Metric');
    await editor.activeFile('resolution.metric.md');
    await step('Run the judge', 'Run Evaluation');
    await editor.dialog().getByText('Make 120 model calls?').waitFor();
    await editor.screenshot('confirm');
    await editor.dialog().getByRole('button', { name: 'Run First 10 Rows' }).click();
    await editor.codeLens('10 of 10 scored').waitFor();
    await done(5);
    assert.equal(standIn.requests.length, 40);
    await editor.close();
  });

  it('go as far as computed metrics in an untrusted workspace of several folders', async () => {
    const files = {
      'one/notes.txt': '',
      'twö 2/rows.jsonl': jsonl([{ response: 'a', reference: 'a' }]),
      'twö 2/judged.eval.yaml':
        'dataset: rows.jsonl\njudge: ollama/small\nmetrics: [./a.metric.md]',
      'twö 2/a.metric.md': 'Rate {response}',
      'twö 2/code.eval.yaml': 'dataset: rows.jsonl\nmetrics: [./b.metric.js]',
      'twö 2/b.metric.js':
        "require('fs').writeFileSync(__filename + '.ran', ''); module.exports = () => 1;",
    };
    const roots = ['one', 'twö 2'];
    editor = await openEditor({
      files,
      roots,
      file: 'twö 2/rows.jsonl',
      trusted: false,
      env: standIn.env,
    });
    await editor.runCommand('Evalpad: Run Evaluation');
    await scoreWith(editor, 'exact_match');
    await eventually(async () =>
      assert.deepEqual(await scoresOnScreen(editor), ['● exact_match 1']),
    );
    assert.deepEqual(
      roots.map((root) => existsSync(join(editor.folder, root, '.evalpad'))),
      [false, true],
    );

    for (const name of ['judged.eval.yaml', 'code.eval.yaml']) {
      await editor.openFile(`twö 2/${name}`);
      await editor.codeLens('Run Evaluation').click();
      await editor
        .notification(name)
        .getByRole('button', { name: 'Manage Workspace Trust' })
        .waitFor();
    }
    assert.equal(standIn.requests.length, 0);
    assert.ok(!existsSync(join(editor.folder, 'twö 2/b.metric.js.ran')));
    await editor.close();
  });

  it('work in a window with no folder, and leave nothing beside the file', async () => {
    const files = { 'rows.csv': 'response,reference\na,b\n' };
    editor = await openEditor({ files, roots: [], file: 'rows.csv' });
    await editor.runCommand('Evalpad: Run Evaluation');
    await scoreWith(editor, 'exact_match');
    await eventually(async () =>
      assert.deepEqual(await scoresOnScreen(editor), ['○ exact_match 0']),
    );
    assert.ok(!existsSync(join(editor.folder, '.evalpad')));
  });

  it('go on there from the tab of a template to a metric file, asking where to save it', async () => {
    await editor.runCommand('Evalpad: Search Metric Templates');
    await editor.pick('coherence');
    await editor.titleButton('Customize').click();
    const form = await editor.webview('Customize coherence');
    await form.getByRole('button', { name: 'Save metric' }).click();
    const path = join(editor.folder, 'cohérence 2.metric.md');
    await editor.quickPickItem('..').waitFor();
    await editor.quickInput.locator('input[type=text]').fill(path);
    // The dialog ignores Enter while it lists the folder.
    await eventually(async () => {
      if (await editor.quickInput.isVisible()) await editor.press('Enter');
      await editor.quickInput.waitFor({ state: 'hidden', timeout: 2000 });
    });
    await editor.activeFile(path);
    await editor.codeLens('Run Evaluation').waitFor();
  });
});
