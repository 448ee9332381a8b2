// A 100,000-row run in the results panel of real VS Code, from the click to the rows on screen.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { closeEditors, openEditor } from '../test/editor/support/editor.js';
import { findChromium, findCodeServer } from '../test/editor/support/programs.js';
import { evalpad } from '../test/support/command.js';
import { scratchFolder } from '../test/support/scratch.js';
import { writeTextRows } from './inputs.js';
import { median, report } from './measure.js';

const ROWS = 100_000;
const REPEATS = 5;

if (!findCodeServer() || !(await findChromium())) {
  console.log('\nThe results benchmark needs an editor, which `npm run test:editor` gets.');
  process.exit(0);
}
execFileSync(process.execPath, ['scripts/package.js'], { stdio: 'ignore' });

const folder = scratchFolder({ '.git/HEAD': '' });
writeTextRows(join(folder, 'rows.jsonl'), ROWS);
const metrics = ['--metric', 'bleu', '--metric', 'rouge_l_sum'];
const { status, stderr } = await evalpad(['run', 'rows.jsonl', ...metrics], { cwd: folder });
if (status !== 0) throw new Error(stderr);

const probe = fileURLToPath(new URL('host-probe', import.meta.url));
const editor = await openEditor({ folder, extensions: [probe] });

/** Playwright's own waits back off to half a second, which is too coarse to time this by. */
async function frameWithRows() {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(20)) {
    const hasRows = () => document.querySelector('#row-0 .score') !== null;
    const frame = editor.page.frames().at(-1);
    if (await frame.evaluate(hasRows).catch(() => false)) return frame;
  }
  throw new Error('The rows never appeared.');
}

async function open() {
  await editor.runCommand('View: Close All Editors');
  await sleep(1000);
  await editor.treeItem(/bleu/).hover();
  await editor.page.mouse.down();
  const start = performance.now();
  await editor.page.mouse.up();
  const frame = await frameWithRows();
  return { frame, ms: performance.now() - start };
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
  await editor.runCommand('Probe: Start');
  const first = await open();
  const again = await repeated(async () => (await open()).ms);
  const frame = await frameWithRows();
  const act = (action) => frame.evaluate(untilRowsChange, action);
  const thenUndone = async (action, undo) => [await act(action), await act(undo)][0];
  const bar = { selector: '.histogram button' };
  const sortBy = (i) => ({
    selector: `.heading .score-cell:nth-last-child(${1 + (i % 2)}) button`,
  });
  const search = (text) => ({ selector: '#search', text });
  const press = (key) => ({ selector: '#rows', key });
  const rows = [
    { action: 'open, as the window’s first webview', 'worst ms': first.ms, target: 1000 },
    { action: 'open again after closing', ...again, target: 1000 },
    { action: 'filter by a bar', ...(await repeated(() => thenUndone(bar, bar))), target: 200 },
    { action: 'sort', ...(await repeated((i) => act(sortBy(i)))), target: 200 },
    {
      action: 'jump to the end',
      ...(await repeated(() => thenUndone(press('End'), press('Home')))),
    },
    {
      action: 'search all text',
      ...(await repeated((i) => thenUndone(search(`${i + 1}77`), search('')))),
    },
  ];
  await editor.runCommand('Probe: Report');
  const stall = /([\d.]+) ms/.exec(await editor.notification('Longest stall').textContent())[1];
  rows.push({
    action: 'extension host blocked, throughout',
    'worst ms': Number(stall),
    target: 50,
  });
  report(
    `The results panel on ${ROWS.toLocaleString('en-US')} rows and two metrics`,
    rows.map((row) => ({ action: '', 'median ms': undefined, ...row })),
  );
} finally {
  await closeEditors();
}
