import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { choice, metricFile, verdict } from '../../cli/project.js';
import { jsonl, parseJsonl } from '../../support/scratch.js';
import { startStandIn } from '../../support/stand-in.js';
import { eventually, openEditor } from '../support/editor.js';
import { scoresOnScreen } from '../support/scores.js';

const REPLIES = [
  'Not our problem.',
  'Delays happen. Check the tracking page.',
  'It is on its way and should arrive this week.',
  'Sorry about the wait. It ships today, and I will send you the tracking link.',
  'I am sorry that you had to chase us. It ships today, and I have refunded the <b>delivery fee</b>.',
];
const ROWS = Array.from({ length: 40 }, (_, i) => ({
  prompt: `My bicycle, order #${i}, is a week late and nobody answers the phone.`,
  response: REPLIES[i % 5],
  baseline_model_response: 'We will look into it.',
  grade: (i % 5) + 1,
}));
const FILES = {
  'rows.jsonl': jsonl(ROWS),
  'calm.metric.md': metricFile(
    '',
    'How calming is the reply?\nCustomer: {prompt}\nReply: {response}',
  ),
  'share.metric.md': metricFile().replace('[1, 2, 3, 4, 5]', '{ min: 0, max: 1 }'),
  'pick.metric.md':
    '---\ndataset: rows.jsonl\njudge: local/judge\nsampling_count: 2\n---\n' +
    'Which is better?\n{prompt}\nA: {baseline_model_response}\nB: {response}\n',
};

const orderIn = (text) => Number(/#(\d+)/.exec(text)[1]);
const gradeOf = (order) => (order % 5) + 1;
/** The judge is too kind to a curt reply, until it has been shown an example. */
const judged = (order, taught) => (gradeOf(order) === 2 && !taught ? 4 : gradeOf(order));

function reply({ prompt }) {
  if (prompt.startsWith('Which')) return choice(prompt.includes('A: We will') ? 'B' : 'A');
  if (prompt.startsWith('Grade this')) return verdict(0.5);
  const order = orderIn(prompt);
  const reasoning = `My reasoning on order ${order}: the reply answers what was asked.`;
  return verdict(judged(order, prompt.includes('Correct score: 2')), reasoning);
}

describe('Calibration', () => {
  let standIn, editor, page;
  const given = [];
  const read = (name) => readFileSync(join(editor.folder, name), 'utf8');
  const labels = () => parseJsonl(read('rows.jsonl.labels.jsonl'));
  const region = (name) => page.getByRole('region', { name, exact: true });
  const accuracy = () => region('Agreement').locator('dd strong').first().innerText();

  before(async () => {
    standIn = await startStandIn({ reply });
    editor = await openEditor({ files: FILES, env: standIn.env });
  });
  after(() => Promise.all([editor?.close(), standIn.close()]));

  async function calibrate(file) {
    await editor.openFile(file);
    await editor.runCommand('Evalpad: Calibrate Judge');
    await editor.tab(`Results: ${file}`).waitFor();
    page = await editor.webview('Results');
    await page.getByText('Does this judge agree with you?').waitFor();
  }

  async function choose(dropdown, option) {
    await page.getByRole('combobox', { name: dropdown }).click();
    await page.getByRole('option', { name: option }).click();
  }

  it('labels ten rows by keyboard, showing each verdict only after its label', async () => {
    await calibrate('calm.metric.md');
    await editor.screenshot('calibration-empty');
    await page.getByRole('button', { name: 'Label rows' }).click();
    for (let count = 0; count < 10; count++) {
      await page.getByText(`${count} of 40 rows labelled`).waitFor();
      const order = orderIn(await region('prompt').innerText());
      const reasoning = `My reasoning on order ${order}:`;
      assert.ok(!(await page.locator('body').innerHTML()).includes(reasoning));
      await editor.press(String(gradeOf(order)));
      await page.getByText(reasoning).waitFor();
      given.push(order);
    }
    assert.deepEqual(
      labels().map(({ row, label }) => [row, label]),
      given.map((order) => [order + 1, gradeOf(order)]),
    );
    await editor.screenshotThemes('calibration-labelling');
  });

  it('takes a label back, and offers its row again', async () => {
    await region('prompt').click();
    await editor.press('Backspace');
    await page.getByText('9 of 40 rows labelled').waitFor();
    assert.equal(orderIn(await region('prompt').innerText()), given.at(-1));
    await editor.press(String(gradeOf(given.at(-1))));
    await page.getByText('10 of 40 rows labelled').waitFor();
    await editor.press('Escape');
  });

  it("hides a dataset's inline scores for as long as its rows are being labelled", async () => {
    // Labelling takes the focus, so the dataset's editor is not the active one.
    const dataset = { text: editor.page.locator('.monaco-editor[data-uri$="rows.jsonl"]') };
    const scores = (areShown) =>
      eventually(async () => assert.equal((await scoresOnScreen(dataset)).length > 0, areShown));
    await editor.tab('calm.metric.md').first().click();
    await editor.openFile('rows.jsonl');
    await scores(true);
    await page.getByRole('button', { name: 'Label rows' }).click();
    await scores(false);
    await page.getByRole('button', { name: 'Done' }).click();
    await scores(true);
    await editor.tab('calm.metric.md').first().click();
  });

  it('keeps the labels and the agreement over a reload', async () => {
    const agreed = given.filter((order) => judged(order) === gradeOf(order)).length;
    assert.ok(agreed > 0 && agreed < 10);
    async function assertAgreement() {
      await page.getByText('Too few labels to tell: 10 so far').waitFor();
      await page.getByText('10 of 40 rows labelled').waitFor();
      assert.equal(await accuracy(), `${agreed * 10}%`);
      await editor.codeLens(new RegExp(`agreement ${agreed * 10}%.*10 labels`)).waitFor();
    }
    await assertAgreement();
    await editor.reload();
    page = await editor.webview('Results');
    await assertAgreement();
  });

  it('reads labels from a column, and lists the rows of a cell with their reasoning', async () => {
    await choose('Labels from', 'Labels from grade');
    await editor.codeLens(/agreement 80%.*40 labels/).waitFor();
    await page.getByRole('button', { name: '5 predicted as 5: 8 rows' }).click();
    await region('Rows').getByText('My reasoning on order 4:').waitFor();
    assert.equal(await region('Rows').getByRole('listitem').count(), 8);
    await region('Rows').getByText('<b>delivery fee</b>').first().waitFor();
    await page.getByRole('button', { name: 'Show all disagreements' }).click();
    await region('Rows').getByText('My reasoning on order 1:').waitFor();
    await page.getByText('more than chance would').scrollIntoViewIfNeeded();
    await editor.screenshotThemes('calibration-agreement');
  });

  it('turns a disagreement into an example, which leaves the figures', async () => {
    await page.getByRole('button', { name: 'Add as example' }).first().click();
    await page.getByText('Labels left out: 1 that the judge was given as examples.').waitFor();
    assert.match(read('calm.metric.md'), /few_shot_examples:[^]*order #1,[^]*Correct score: 2/);
    await editor.codeLens('39 labels').waitFor();
    await editor.screenshot('calibration-example');
  });

  it('compares the new version with the old on the same labels', async () => {
    await page.getByRole('note').getByRole('button', { name: 'Run again' }).click();
    await editor.codeLens(/agreement 100%.*39 labels/).waitFor();
    await eventually(async () => assert.equal(await accuracy(), '100%'));
    await choose('Compare with', 'calm.metric.md');
    await page.getByText('agrees with people more than the other run, on 39 shared').waitFor();
    await region('Comparison').scrollIntoViewIfNeeded();
    await editor.screenshot('calibration-comparison');
  });

  it('takes a typed number on a continuous scale, and refuses one that is off it', async () => {
    await editor.tab('calm.metric.md').click();
    await calibrate('share.metric.md');
    await page.getByRole('button', { name: 'Label rows' }).click();
    await page.locator('input:focus').waitFor();
    await editor.type('7\n');
    await page.getByText('A label must be a number from 0 to 1.').waitFor();
    await editor.type('0.25\n');
    // This metric reads only the reply, which eight rows share.
    await page.getByText('8 of 40 rows labelled').waitFor();
    assert.equal(labels().at(-1).label, 0.25);
    await editor.press('Escape');
    await page.getByText('Too few labels to tell: 1 so far').waitFor();
  });

  it('shuffles the sides of a pair, and saves the response that was chosen', async () => {
    await editor.tab('calm.metric.md').click();
    await calibrate('pick.metric.md');
    await page.getByRole('button', { name: 'Label rows' }).click();
    const pressed = [];
    for (let count = 0; count < 8; count++) {
      await page.getByText(`${count} of 40 rows labelled`).waitFor();
      pressed.push((await region('Response A').innerText()).includes('We will') ? 'b' : 'a');
      await editor.press(pressed.at(-1));
    }
    await page.getByText('8 of 40 rows labelled').waitFor();
    assert.equal(new Set(pressed).size, 2);
    const saved = labels().filter(({ metric }) => metric === 'pick');
    assert.deepEqual(
      saved.map(({ label }) => label),
      pressed.map(() => 'CANDIDATE'),
    );
    await editor.screenshot('calibration-pair');
    await editor.press('Escape');
    await region('Bias').getByRole('row', { name: 'Accuracy per order 100%' }).waitFor();
    await editor.runCommand('View: Toggle Maximize Editor Group');
    await editor.screenshot('calibration-wide');
  });
});
