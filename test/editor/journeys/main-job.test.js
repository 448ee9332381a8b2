import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { conformanceFolder, conformancePath, conformanceRows } from '../../support/conformance.js';
import { Store } from '../../../src/core/store/store.js';
import { jsonl } from '../../support/scratch.js';
import { KEYS, startStandIn } from '../../support/stand-in.js';
import { eventually, openEditor } from '../support/editor.js';
import { scoresOnScreen } from '../support/scores.js';

const FILLER = 'A long row runs far past the edge of the window. '.repeat(6);
const HOSTILE =
  '[click](command:workbench.action.quit) ![x](https://example.com/x.png) <b>bold</b>';

const GRADES = [5, 1, 4, 3, 'none', 5];
const ROWS = GRADES.map((grade, i) => ({
  prompt: `Question ${i + 1}?`,
  response: `Grade ${grade}. ${FILLER}`,
}));
const METRIC = '---\nscale: [1, 2, 3, 4, 5]\nsampling_count: 1\n---\nHow calm is this reply?\n';

describe('the main job', () => {
  let editor, standIn;
  let refusal;
  const shows = (expected) =>
    eventually(async () => assert.deepEqual(await scoresOnScreen(editor), expected));
  const SCORES = ['● calm 5', '○ calm 1', '● calm 4', '◐ calm 3', '? calm unscored', '● calm 5'];

  before(async () => {
    standIn = await startStandIn({
      async reply({ prompt }) {
        if (prompt.includes('Question 6') && (await refusal)) return refusal;
        const score = Number(/Grade (\w+)/.exec(prompt)[1]);
        return score
          ? JSON.stringify({ explanation: `Worth ${score}. ${HOSTILE}`, score })
          : 'Who knows?';
      },
    });
    editor = await openEditor({
      env: { ...standIn.env, GEMINI_API_KEY: undefined },
      files: {
        'replies.jsonl': jsonl(ROWS),
        'calm.metric.md': METRIC,
        'package.json': '{"contributors": [{"name": "a"}, {"name": "b"}]}',
        'data/options.json': '{"verbose": true}',
        ...(conformanceFolder && {
          'data/de-en.jsonl': readFileSync(conformancePath('translation-de-en.jsonl')),
        }),
      },
    });
  });

  after(async () => {
    await editor?.close();
    await standIn.close();
  });

  it('lists the templates, to read and to copy', async () => {
    await editor.openSidebar();
    await editor.treeItem(/^calm/).waitFor();
    await editor.treeItem(/^Pairwise/).waitFor();
    await editor.treeItem(/^Computed/).waitFor();
    await editor.treeItem(/^Pointwise/).click();
    await editor.treeItem(/^coherence/).click();
    await eventually(async () => assert.match(await editor.visibleText(), /rating_rubric:/));
    await editor.treeAction(/^coherence/, 'Copy');
    const text = readFileSync('src/catalog/metrics/coherence.metric.md', 'utf8');
    await eventually(async () => assert.equal(await editor.clipboard(), text));
  });

  it('selects a dataset, shows its columns, and says which templates fit', async () => {
    await editor.treeAction(/^replies\.jsonl/, 'Select Dataset');
    await editor.statusItem('replies.jsonl').waitFor();
    await editor.treeItem(/^replies\.jsonl, selected · 6 rows/).waitFor();
    await editor.treeItem(/^response, text, in 6 of 6 rows/).waitFor();
    await editor.treeItem(/^multi_turn_chat_quality.*needs history/).waitFor();
    assert.equal(await editor.treeItem(/package\.json|options\.json/).count(), 0);
    await editor.screenshotThemes('sidebar');
  });

  it('inserts a column, and mends a misspelt one', async () => {
    await editor.openFile('calm.metric.md');
    await editor.press('ControlOrMeta+End');
    await editor.treeItem(/^prompt, text/).click();
    await eventually(async () => assert.match(await editor.visibleText(), /\{prompt\}/));
    await editor.type(' {respones}');
    await editor.text.locator('.squiggly-error').waitFor();
    await editor.titleButton('Run Evaluation').click();
    await editor.notification('respones').getByRole('button', { name: 'Go to Problem' }).click();
    assert.equal(standIn.requests.length, 0);
    await eventually(async () => {
      await editor.press('ControlOrMeta+.');
      await editor.page
        .locator('.action-widget')
        .getByText(/response/)
        .first()
        .waitFor({ timeout: 2000 });
    });
    await editor.press('Enter');
    await eventually(async () =>
      assert.match(await editor.visibleText(), /\{prompt\} \{response\}/),
    );
    await editor.press('ControlOrMeta+S');
  });

  it('asks for a key, shows progress and a rate limit, and cancels', async () => {
    let refuse;
    refusal = new Promise((resolve) => (refuse = resolve));
    await editor.codeLens('Run Evaluation').click();
    await editor.quickPickItem('Set the Gemini API key').waitFor();
    await editor.screenshot('select-judge');
    await editor.pick('Set the Gemini API key');
    await editor.quickInput.getByText('Gemini API Key', { exact: true }).waitFor();
    await editor.answer(KEYS.gemini);
    await editor.pick('gemini/gemini-3.8-flash');
    await editor.notification('5 of 6 rows').waitFor();
    await editor.openFile('replies.jsonl');
    await shows(SCORES.with(5, '· calm …'));
    refuse({ status: 429, retryAfter: 50 });
    await editor.notification(/waiting \d+ s/).waitFor();
    await (await editor.webview('Results')).getByText('Worth 4.').first().waitFor();
    await editor.screenshot('running');
    await editor.notification('5 of 6 rows').getByRole('button', { name: 'Cancel' }).click();
    await shows(SCORES.slice(0, 5));
  });

  it('returns after a reload, and resumes with only the missing call', async () => {
    refusal = undefined;
    await editor.reload();
    await shows(SCORES.slice(0, 5));
    const before = standIn.requests.length;
    await editor.openFile('calm.metric.md');
    await editor.codeLens('4 of 6 scored').waitFor();
    await editor.press('ControlOrMeta+Alt+Enter');
    await editor.codeLens(/mean 3\.60 .* 5 of 6 scored/).waitFor();
    const asked = standIn.requests.slice(before).map(({ prompt }) => /Question \d/.exec(prompt)[0]);
    // The reply with no verdict is not kept either.
    assert.deepEqual(
      asked.filter((question) => question !== 'Question 5'),
      ['Question 6'],
    );
    await (await editor.webview('Results')).getByText('Worth 4.').first().waitFor();
    await editor.screenshotThemes('metric');
  });

  it('explains a score on hover, as text', async () => {
    await editor.openFile('replies.jsonl');
    await shows(SCORES);
    await editor.text
      .locator('.view-line', { hasText: 'Question 3' })
      .hover({ position: { x: 30, y: 8 } });
    const hover = editor.page.locator('.monaco-hover', { hasText: 'Worth 4' });
    assert.ok((await hover.innerText()).includes(HOSTILE));
    assert.equal(await hover.locator('.markdown-hover').locator('a, img, b').count(), 0);
    await editor.screenshot('hover');
    await editor.screenshotThemes('inline-scores');
  });

  it('jumps to low and unscored rows', async () => {
    for (const line of [2, 5, 2]) {
      await editor.runCommand('Evalpad: Go to Next Low or Unscored Row');
      await editor.statusItem(`Ln ${line}, Col 1`).waitFor();
    }
  });

  it('keeps scores on their rows through edits, and marks what is stale', async () => {
    await editor.press('Alt+ArrowUp');
    const moved = [SCORES[1], SCORES[0], ...SCORES.slice(2)];
    await shows(moved);
    for (let i = 0; i < 12; i++) await editor.press('ArrowRight');
    await editor.type('x');
    await shows(moved.with(0, '↻ calm 1'));
    await editor.press('Backspace');
    await shows(moved);

    await editor.openFile('calm.metric.md');
    await editor.type('Really? ');
    await editor.codeLens('Stale').waitFor();
    await editor.openFile('replies.jsonl');
    await shows(moved.map((score) => `↻${score.slice(1)}`));
    await editor.runCommand('Evalpad: Toggle Inline Scores');
    await shows([]);
    await editor.runCommand('Evalpad: Toggle Inline Scores');
  });

  (conformanceFolder ? it : it.skip)(
    'conformance: scores 1,984 translations as the references do',
    async () => {
      await editor.openFile('data/de-en.jsonl');
      await editor.runCommand('Evalpad: Run Evaluation');
      await editor.quickPickItem('bleu').waitFor();
      await editor.screenshot('choose-metrics');
      for (const name of ['rouge_l_sum', 'bleu']) {
        await editor.quickInput.locator('input[type=text]').fill(name);
        await editor.pick(name);
      }
      await editor.quickInput.getByRole('button', { name: 'OK' }).click();
      await editor.codeLens('1,984 of 1,984 scored').waitFor();

      const expected = conformanceRows('expected/translation-de-en.jsonl');
      const store = new Store({ root: editor.folder });
      const run = await store.openRun((await store.listRuns())[0].id);
      assert.equal(run.manifest.plan.dataset, join(editor.folder, 'data/de-en.jsonl'));
      const results = await run.results([...expected.keys()]);
      for (const name of ['bleu', 'rouge_l_sum']) {
        const column = run.manifest.plan.metrics.findIndex((metric) => metric.name === name);
        const wrong = expected.filter(
          (row, i) =>
            !(Math.abs(results[i].outcomes[column].score - row[`${name}_default`]) < 1e-9),
        );
        assert.deepEqual(wrong, []);
      }

      await editor.press('ControlOrMeta+End');
      const last = expected.at(-1).bleu_default.toFixed(3);
      await eventually(async () =>
        assert.ok((await scoresOnScreen(editor)).at(-1).includes(`bleu ${last}`)),
      );
      await editor.screenshotThemes('translations');
    },
  );
});
