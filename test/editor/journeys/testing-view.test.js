import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, openEditor } from '../support/editor.js';

const gate = (mean) =>
  `dataset: rows.csv\nmetrics: [exact_match]\nthresholds:\n  exact_match/mean: ">= ${mean}"\n  exact_match/scored: ">= 2"\n`;

describe('the Testing view', () => {
  let editor;
  const shows = (name, state) => editor.treeItem(new RegExp(`${name}.*\\(${state}\\)`)).waitFor();

  before(async () => {
    const files = {
      'rows.csv': 'response,reference\nyes,yes\nno,yes\n',
      'easy.eval.yaml': gate(0.5),
      'hard.eval.yaml': gate(0.9),
      'broken.eval.yaml': 'dataset: rows.csv\nmetrics: [exact_mach]\n',
    };
    editor = await openEditor({ files, file: 'hard.eval.yaml' });
    await editor.openSidebar('Testing');
  });

  after(() => editor?.close());

  it('runs each eval file, and passes it only if its thresholds are met', async () => {
    await editor.treeItem('hard.eval.yaml').waitFor();
    await editor.runCommand('Test: Run All Tests');
    await shows('easy.eval.yaml', 'Passed');
    await shows('hard.eval.yaml', 'Failed');
    await shows('broken.eval.yaml', 'Errored');
    const message = editor.page.locator('.test-error-content-widget');
    await eventually(async () =>
      assert.match((await message.allTextContents()).join(), /missed \(0\.500\)/),
    );
    await editor.screenshot('testing-view');
  });

  it('lists a new eval file at once', async () => {
    writeFileSync(join(editor.folder, 'new.eval.yaml'), gate(0));
    await editor.treeItem('new.eval.yaml').waitFor();
  });
});
