// Activation as VS Code records it, each time in a new window of a new profile.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { closeEditors } from '../test/editor/support/editor.js';
import { median, report } from './measure.js';
import { openProbedEditor, packageOrSkip } from './probed-editor.js';

const WINDOWS = 5;
const SETTLE_MS = 3000;

await packageOrSkip('activation');

async function activation(files, activate) {
  const { editor, readProbe } = await openProbedEditor({ files });
  await sleep(SETTLE_MS);
  await activate?.(editor);
  await editor.runCommand('Developer: Show Running Extensions');
  const entry = editor.page.locator('.runtime-extensions-editor .extension', {
    hasText: 'Evalpad',
  });
  const label = await entry.locator('.activation-time', { hasText: /\dms/ }).textContent();
  assert.deepEqual((await readProbe()).processes, []);
  await editor.close();
  return Number(/(\d+)ms/.exec(label)[1]);
}

async function measure(name, ...window) {
  const times = [];
  while (times.length < WINDOWS) times.push(await activation(...window));
  return { case: name, 'median ms': median(times), 'worst ms': Math.max(...times), target: 50 };
}

try {
  report('Activation, which starts no process', [
    await measure('while the window starts, for a metric file', { 'a.metric.md': '{response}' }),
    await measure('later, for a command', {}, (it) =>
      it.runCommand('Evalpad: Forget Chosen Metrics and Columns'),
    ),
  ]);
} finally {
  await closeEditors();
}
