// A 100,000-row run in the results panel of real VS Code, from the click to the rows on screen.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { closeEditors } from '../test/editor/support/editor.js';
import { evalpad } from '../test/support/command.js';
import { scratchFolder } from '../test/support/scratch.js';
import { writeTextRows } from './inputs.js';
import { median, report } from './measure.js';
import { frameWhere, openProbedEditor, packageOrSkip, timeClick } from './probed-editor.js';

const ROWS = 100_000;
const REPEATS = 5;

await packageOrSkip('results');

const folder = scratchFolder({ '.git/HEAD': '' });
writeTextRows(join(folder, 'rows.jsonl'), ROWS);
const metrics = ['--metric', 'bleu', '--metric', 'rouge_l_sum'];
const { status, stderr } = await evalpad(['run', 'rows.jsonl', ...metrics], { cwd: folder });
if (status !== 0) throw new Error(stderr);

const { editor, readProbe } = await openProbedEditor({ folder });
const frameWithRows = () => frameWhere(editor, () => !!document.querySelector('#row-0 .score'));

async function open() {
  await editor.runCommand('View: Close All Editors');
  await sleep(1000);
  return timeClick(editor.treeItem(/bleu/), frameWithRows);
}

/** From an action on an element until the table shows other rows. It runs in the page. */
async function untilRowsChange({ selector, text, key }) {
  const top = () => document.querySelector('[role=rowheader]')?.textContent;
  const before = top();
  const target = document.querySelector(selector);
  const start = performance.now();
  if (key) target.dispatchEvent(new KeyboardEvent('keydown', { key }));
  else if (text === undefined) target.click();
  else Object.assign(target, { value: text }).dispatchEvent(new Event('input'));
  while ((top() ?? before) === before) {
    if (performance.now() - start > 30_000) throw new Error(`${selector} changed nothing.`);
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - start;
}

async function repeated(measure) {
  const times = [];
  while (times.length < REPEATS) times.push(await measure(times.length));
  return { 'median ms': median(times), 'worst ms': Math.max(...times) };
}

try {
  await editor.openSidebar();
  await editor.treeItem(/bleu/).waitFor();
  await readProbe();
  let frame;
  const act = (action) => frame.evaluate(untilRowsChange, action);
  const thenUndone = async (action, undo) => [await act(action), await act(undo)][0];
  const bar = { selector: '.histogram button' };
  const sortBy = (i) => ({
    selector: `.heading .score-cell:nth-last-child(${1 + (i % 2)}) button`,
  });
  const search = (text) => ({ selector: '#search', text });
  const press = (key) => ({ selector: '#rows', key });
  const first = await open();
  const atOnce = [];
  const again = await repeated(async (i) => {
    const ms = await open();
    frame = await frameWithRows();
    atOnce.push(await act(sortBy(i)));
    return ms;
  });
  const rows = [
    { action: 'open, as the window’s first webview', 'worst ms': first, target: 1000 },
    { action: 'open again after closing', ...again, target: 1000 },
    { action: 'sort as soon as rows show', ...(await repeated((i) => atOnce[i])), target: 200 },
    { action: 'filter by a bar', ...(await repeated(() => thenUndone(bar, bar))), target: 200 },
    { action: 'sort', ...(await repeated((i) => act(sortBy(i + REPEATS)))), target: 200 },
    {
      action: 'jump to the end',
      ...(await repeated(() => thenUndone(press('End'), press('Home')))),
    },
    {
      action: 'search all text',
      ...(await repeated((i) => thenUndone(search(`${i + 1}77`), search('')))),
    },
  ];
  rows.push({
    action: 'extension host blocked, throughout',
    'worst ms': (await readProbe()).blockMs,
    target: 50,
  });
  report(
    `The results panel on ${ROWS.toLocaleString('en-US')} rows and two metrics`,
    rows.map((row) => ({ action: '', 'median ms': undefined, ...row })),
  );
} finally {
  await closeEditors();
}
