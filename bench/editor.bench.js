// What a user waits for in real VS Code, each from the click or the key to the right thing on screen.
import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { mean } from 'simple-statistics';
import { formatCount, formatFigure } from '../src/core/report/format.js';
import { Store } from '../src/core/store/store.js';
import { closeEditors, eventually } from '../test/editor/support/editor.js';
import { scoresOnScreen } from '../test/editor/support/scores.js';
import { evalpad } from '../test/support/command.js';
import {
  conformanceFolder,
  conformancePath,
  conformanceRows,
} from '../test/support/conformance.js';
import { jsonl, scratchFolder } from '../test/support/scratch.js';
import { startStandIn } from '../test/support/stand-in.js';
import { textRows, writeTextRows } from './inputs.js';
import { median, report, time } from './measure.js';
import { frameWhere, openProbedEditor, packageOrSkip, timeClick, until } from './probed-editor.js';

const METRICS = ['bleu', 'rouge_l_sum'];
const RUN_SIZES = [2000, 20_000];
const COMPARED = RUN_SIZES.at(-1);
/** Words in a cell, by rows. VS Code shows extensions no file over 50 MB. */
const WORDS = { 2000: 42, 20_000: 42, 100_000: 28 };
const JUDGED = 1000;
const LATENCY_MS = 200;
const TRANSLATIONS = 'translation-de-en.jsonl';

await packageOrSkip('editor');

const folder = scratchFolder({
  '.git/HEAD': '',
  'judged.jsonl': jsonl([...textRows(JUDGED)]),
  'calm.metric.md': `---
dataset: judged.jsonl
scale: [1, 2, 3, 4, 5]
sampling_count: 1
---
Reply {id}: {response}
How calm is it? `,
});
const store = new Store({ root: folder });

/** The command's run, which is what the editor has to agree with. */
async function runByCommand(name) {
  const flags = [...METRICS.flatMap((metric) => ['--metric', metric]), '--run-name', name];
  const { status, stderr } = await evalpad(['run', `${name}.jsonl`, ...flags], { cwd: folder });
  assert.equal(status, 0, stderr);
  const run = await store.openRun(name);
  const [{ outcomes }] = await run.results([0]);
  const figures = (values) => values.map(formatFigure);
  return {
    means: figures(run.manifest.summaries.map((summary) => summary.figures.mean)),
    firstRow: figures(outcomes.map(({ score }) => score)),
  };
}

const expected = {};
for (const [size, words] of Object.entries(WORDS)) {
  writeTextRows(join(folder, `scored-${size}.jsonl`), Number(size), words);
  expected[size] = await runByCommand(`scored-${size}`);
}
for (const size of RUN_SIZES) writeTextRows(join(folder, `new-${size}.jsonl`), size, WORDS[size]);
const perfect = [...textRows(COMPARED)].map((row) => ({ ...row, response: row.reference }));
writeFileSync(join(folder, 'perfect.jsonl'), jsonl(perfect));
await runByCommand('perfect');
if (conformanceFolder) copyFileSync(conformancePath(TRANSLATIONS), join(folder, TRANSLATIONS));

const scoreOf = (id) => 1 + (id % 4);
const standIn = await startStandIn({
  latency: LATENCY_MS,
  reply: ({ prompt }) =>
    JSON.stringify({ explanation: 'Calm.', score: scoreOf(Number(/Reply (\d+)/.exec(prompt)[1])) }),
});
const settings = { 'evalpad.judge': 'local/judge', 'workbench.editorLargeFileConfirmation': 50 };
const { editor, readProbe } = await openProbedEditor({ folder, env: standIn.env, settings });

const table = [];
async function record(name, ms) {
  const { blockMs } = await readProbe();
  table.push({ case: name, ms, 'longest host block ms': blockMs });
}

const closeAll = () => editor.runCommand('View: Close All Editors');

const panelShows = (...texts) =>
  frameWhere(editor, (all) => all.every((it) => document.body.textContent.includes(it)), texts);

const summaryShows = (rows, means) => panelShows(`${formatCount(rows)} rows finished`, ...means);

async function timeKey(key, outcome) {
  // As a typist does, and so that one key's work is not counted against the next.
  await sleep(150);
  return time(async () => {
    await editor.press(key);
    await outcome();
  });
}

async function selectDataset() {
  await editor.openSidebar();
  const item = editor.treeItem(/^new-20000\.jsonl/);
  await item.hover();
  const column = editor.treeItem(/^reference, text/);
  const button = item.getByRole('button', { name: 'Select Dataset' });
  const ms = await timeClick(button, () => until(() => column.count()));
  await record('select a dataset of 20,000 rows, to its columns', ms);
  await editor.runCommand('Evalpad: Deselect Dataset');
}

async function run(file, rows, means, title = `${formatCount(rows)} generated rows`) {
  await closeAll();
  await editor.openFile(file);
  await editor.titleButton('Run Evaluation').click();
  await editor.quickPickItem('bleu').waitFor();
  for (const name of METRICS) {
    await editor.quickInput.locator('input[type=text]').fill(name);
    await editor.pick(name);
  }
  const button = editor.quickInput.getByRole('button', { name: 'OK' });
  const ms = await timeClick(button, () => summaryShows(rows, means));
  await record(`run two metrics on ${title}, to the final summary`, ms);
}

async function runTranslations() {
  const rows = conformanceRows(`expected/${TRANSLATIONS}`);
  const means = METRICS.map((name) => formatFigure(mean(rows.map((it) => it[`${name}_default`]))));
  await run(TRANSLATIONS, rows.length, means, `the 1,984 rows of ${TRANSLATIONS}`);
}

async function preview() {
  await closeAll();
  await editor.openFile('calm.metric.md');
  const button = editor.titleButton('Preview Prompt');
  const opening = await timeClick(button, () => panelShows('Reply 0:'));
  await record('open Preview Prompt', opening);
  await eventually(async () =>
    assert.deepEqual((await readProbe()).processes.sort(), ['engine.js', 'server.js']),
  );
  await editor.text.click();
  await editor.press('ControlOrMeta+End');
  let typed = 'How calm is it? ';
  const times = [];
  for (const key of '123456789') {
    typed += key;
    times.push(await timeKey(key, () => panelShows(typed)));
  }
  await record('keystroke to the updated preview, median', median(times));
  await editor.press('ControlOrMeta+S');
}

async function judge() {
  await closeAll();
  await editor.openFile('calm.metric.md');
  await editor.titleButton('Run Evaluation').click();
  const button = editor.dialog().getByRole('button', { name: `Run ${formatCount(JUDGED)} Rows` });
  const means = [formatFigure(mean(Array.from({ length: JUDGED }, (_, id) => scoreOf(id))))];
  const ms = await timeClick(button, () => summaryShows(JUDGED, means));
  assert.equal(standIn.requests.length, JUDGED);
  await record(`judge ${formatCount(JUDGED)} rows at ${LATENCY_MS} ms a call`, ms);
}

async function compare() {
  await closeAll();
  await editor.runCommand('Evalpad: Compare Runs…');
  await editor.pick('perfect');
  await editor.quickInput.getByText('Compare perfect with').waitFor();
  await editor.quickInput.locator('input[type=text]').fill(`scored-${COMPARED}`);
  const other = editor.quickPickItem(`scored-${COMPARED}`);
  const ms = await timeClick(other, () => panelShows('perfect is better'));
  await record(`compare two runs of ${formatCount(COMPARED)} rows, matched by id`, ms);
}

async function inlineScores(size) {
  const rows = `${formatCount(size)} rows`;
  const firstRowShows = (isStale) =>
    until(async () => {
      const [chips = ''] = await scoresOnScreen(editor);
      const isRight = expected[size].firstRow.every((figure) => chips.includes(figure));
      return isRight && chips.startsWith('↻') === isStale;
    });
  await closeAll();
  await editor.press('F1');
  await editor.quickInput.locator('input[type=text]').fill(join(folder, `scored-${size}.jsonl`));
  const file = `scored-${size}.jsonl`;
  const inHost = () => until(() => editor.statusItem(`Host has ${file}`).count());
  const opening = await timeClick(editor.quickPickItem(file), inHost);
  const scoring = await time(() => firstRowShows(false));
  await record(`open ${rows}, until VS Code has passed them to extensions`, opening);
  table.push({ case: 'from then to inline scores', ms: scoring });

  for (let left = '{"id":0,"response":"'.length; left > 0; left--) await editor.press('ArrowRight');
  const edit = (isStale) => timeKey(isStale ? 'x' : 'Backspace', () => firstRowShows(isStale));
  const first = await edit(true);
  // The language server hears of an edit in the pause after it.
  await sleep(500);
  await record(`first edit of ${rows}, to its score following`, first);
  const times = [await edit(false), await edit(true), await edit(false)];
  await sleep(500);
  await record('later edits, median', median(times));
  await editor.runCommand('File: Revert File');
}

try {
  await selectDataset();
  for (const size of RUN_SIZES) await run(`new-${size}.jsonl`, size, expected[size].means);
  if (conformanceFolder) await runTranslations();
  await preview();
  await judge();
  await compare();
  for (const size of Object.keys(WORDS)) await inlineScores(Number(size));
} catch (error) {
  console.error(`Screenshot: ${await editor.screenshot('failed-benchmark')}`);
  throw error;
} finally {
  report('The editor, in one window from its start', table);
  await closeEditors();
  await standIn.close();
}
