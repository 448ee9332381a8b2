import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { verdict } from '../../cli/project.js';
import { evalpad } from '../../support/command.js';
import { jsonl } from '../../support/scratch.js';
import { startStandIn } from '../../support/stand-in.js';
import { eventually, openEditor } from '../support/editor.js';

const HOSTILE = '<img src=x onerror="document.body.remove()"><a href="command:x">a</a></div>';
const ROWS = Array.from({ length: 200 }, (_, i) => ({
  prompt: `question ${i + 1}`,
  response: i === 2 ? `${HOSTILE} grade 1` : `reply ${i + 1} of grade ${(i % 4) + 2}`,
}));
const metric = (text) =>
  `---\ndataset: rows.jsonl\nscale: [1, 2, 3, 4, 5]\npass: ">= 3"\njudge: local/judge\nsampling_count: 1\n---\n${text}: {response}\n`;

describe('the results panel and the Runs view', () => {
  let standIn, editor, page;
  let trouble = { fault: 'hang' };
  let generous = false;
  function reply({ prompt }) {
    if (trouble && prompt.includes('reply 200 ')) return trouble;
    const grade = Number(/grade (\d)/.exec(prompt)[1]);
    const raised = generous || prompt.startsWith('Be kind');
    return verdict(raised ? 5 : grade, grade === 1 ? HOSTILE : `It earns ${grade}.`);
  }
  const button = (name) => page.getByRole('button', { name });
  const sees = (text) => page.getByText(text).first().waitFor();
  const firstRows = (...expected) =>
    eventually(async () => {
      const numbers = await page.getByRole('rowheader').allTextContents();
      assert.deepEqual(numbers.slice(0, expected.length).map(Number), expected);
    });
  const command = (...args) => evalpad(args, { cwd: editor.folder, env: standIn.env });
  const write = (name, text) => writeFileSync(join(editor.folder, name), text);

  before(async () => {
    standIn = await startStandIn({ reply });
    const files = { 'rows.jsonl': jsonl(ROWS), 'calm.metric.md': metric('Grade'), '.git/HEAD': '' };
    const settings = { 'evalpad.confirmAboveCalls': 1000 };
    editor = await openEditor({ files, env: standIn.env, settings });
    await editor.openFile('calm.metric.md');
  });
  after(async () => {
    await editor.close();
    await standIn.close();
  });

  it('fills as rows finish, and is cancelled, stopped by a fault, held up and resumed', async () => {
    await editor.runCommand('Evalpad: Run Evaluation');
    page = await editor.webview(/Results/);
    await sees('199 of 200 scored');
    await sees('It earns 2.');
    await editor.screenshot('results-running');
    await button('Cancel').click();
    await sees('The run was cancelled after 199 of 200 rows.');

    trouble = { fault: 'daily-quota' };
    await button('Resume').click();
    await page.getByRole('alert').getByText(/quota/).waitFor();
    await editor.screenshot('results-failed');
    await editor.runCommand('Notifications: Clear All Notifications');

    trouble = { status: 429, retryAfter: 40 };
    await button('Resume').click();
    await sees(/waiting \d+ s/);
    await button('Cancel').click();
    await sees('The run was cancelled');

    trouble = undefined;
    await button('Resume').click();
    await sees('200 of 200 scored');
    await sees('1 call · 199 cache hits');
  });

  it('filters by a bar, sorts and searches', async () => {
    await button('5: 50 rows').click();
    await firstRows(4, 8);
    await button('Show all').click();
    await button('calm').click();
    await firstRows(3, 1, 5);
    await page.getByRole('textbox', { name: 'Search rows' }).fill('question 19');
    await firstRows(193, 197, 190);
    await editor.press('Escape');
    await button('Failed 51').click();
    await sees('51 of 200 rows');
  });

  it('is walked by keyboard, and shows hostile text as text', async () => {
    await page.getByRole('grid').focus();
    await editor.press('End');
    await page.getByRole('row', { selected: true }).getByText('question 197').waitFor();
    await editor.press('Home');
    await editor.press('Enter');
    await page.getByRole('heading', { name: 'Row 3' }).waitFor();
    await page.getByText('Request to the judge').click();
    assert.equal(await page.locator('.request mark').textContent(), ROWS[2].response);
    assert.equal(await page.locator('.outcome > p').textContent(), HOSTILE);
    assert.equal(await page.locator('img, a').count(), 0);
    await editor.press('ArrowRight');
    await page.getByRole('heading', { name: 'Row 1' }).waitFor();
    await editor.press('Escape');
    await page.locator('#rows:focus').waitFor();
    await editor.press('ArrowDown');
    await editor.press('Enter');
    await page.getByRole('heading', { name: 'Row 5' }).waitFor();
  });

  it('comes back as it was after a reload', async () => {
    await editor.reload();
    page = await editor.webview(/Results/);
    await page.getByRole('heading', { name: 'Row 5' }).waitFor();
    await sees('3 of 51 shown');
  });

  it('runs a row again past the cache, and goes to it in a file that has changed', async () => {
    const calls = standIn.requests.length;
    generous = true;
    await button('Run this row again').click();
    await page.locator('.outcome').getByText('passed').waitFor();
    generous = false;
    assert.equal(standIn.requests.length, calls + 1);

    write('rows.jsonl', `\n\n${jsonl(ROWS)}`);
    await button('Go to this row').click();
    await editor.activeFile('rows.jsonl');
    await editor.statusItem('Ln 7,').waitFor();
  });

  it('lists a run of the command, and compares, names, plots, exports and deletes it', async () => {
    await editor.openSidebar();
    write('calm.metric.md', metric('Be kind'));
    await command('run', 'calm.metric.md');
    await editor.contextMenu(editor.treeItem(/calm 5/), 'Name Run');
    await editor.answer('kind');

    await editor.treeAction(/^kind/, 'Compare Runs');
    await editor.pick('calm.metric.md');
    page = await editor.webview(/Results/);
    await sees('kind is better');
    await sees('The runs differ in the text of calm');
    await page.locator('ins').getByText('Be kind: {response}').waitFor();
    await editor.screenshot('results-compare');
    await page.getByRole('group', { name: 'better' }).getByRole('button').first().click();
    await page.getByRole('heading', { name: 'Row 3' }).waitFor();
    await button(/Back|Close/).click();

    await button('Export').click();
    await editor.pick('Markdown');
    const report = join(editor.folder, 'calm.results.md');
    await eventually(async () =>
      assert.equal(await editor.quickInput.locator('input:focus').inputValue(), report),
    );
    await editor.press('Enter');
    await eventually(() =>
      assert.ok(existsSync(report) && readFileSync(report, 'utf8').includes('kind')),
    );

    await editor.treeAction(/^calm.metric.md/, 'Plot');
    const trend = await editor.webview(/Trend/);
    await trend.getByText('metric changed').waitFor();
    assert.equal(await trend.locator('.point').count(), 5);
    await editor.screenshot('results-trend');
    await trend.getByRole('button', { name: 'kind' }).click();
    // A frame keeps the title that its tab had when it was loaded.
    await editor.tab('Results: kind').waitFor();
    page = await editor.webview(/Results/);

    await editor.contextMenu(editor.treeItem(/^kind/), 'Delete Run');
    await editor.dialog().getByRole('button', { name: 'Delete' }).click();
    await sees('This run has been deleted.');
    await editor.runCommand('Evalpad: Prune Old Runs…');
    await editor.answer('1');
    await editor.dialog().getByRole('button', { name: 'Delete' }).click();
    await editor.treeItem(/^calm.metric.md.*1 run/).waitFor();
  });

  it('opens 20,000 rows with a 5 MB cell, and the whole cell on request', async () => {
    const rows = Array.from({ length: 20_000 }, (_, i) => ({ response: `${i}`, reference: '1' }));
    rows[0].response = 'A long line of text.\n'.repeat(250_000);
    write('big.jsonl', jsonl(rows));
    await command('run', 'big.jsonl', '--metric', 'exact_match');
    await editor.treeItem(/exact_match/).click();
    await editor.tab('Results: big.jsonl').waitFor();
    page = await editor.webview('Results');
    await page.getByRole('gridcell', { name: 'A long line' }).click();
    await button('Open all 5,250,000 characters').click();
    await editor.tab('response.txt').waitFor();
    await eventually(async () => assert.match(await editor.visibleText(), /^A long line of text/));
  });
});
