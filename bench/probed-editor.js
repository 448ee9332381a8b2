// What the benchmarks in real VS Code share: the installed package, and ways to time what it shows.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { openEditor } from '../test/editor/support/editor.js';
import { findChromium, findCodeServer } from '../test/editor/support/programs.js';
import { time } from './measure.js';

const POLL_MS = 10;
const PATIENCE_MS = 60_000;

export async function packageOrSkip(name) {
  if (!findCodeServer() || !(await findChromium())) {
    console.log(`\nThe ${name} benchmark needs an editor, which \`npm run test:editor\` gets.`);
    process.exit(0);
  }
  execFileSync(process.execPath, ['scripts/package.js'], { stdio: 'ignore' });
}

/** `readProbe` gives Evalpad's processes, and the host's longest block since the last reading. */
export async function openProbedEditor(options) {
  const probe = fileURLToPath(new URL('host-probe', import.meta.url));
  const editor = await openEditor({ ...options, extensions: [probe] });
  let count = 0;
  async function readProbe() {
    await editor.runCommand('Probe: Read');
    const text = await editor.statusItem(`Probe ${++count}:`).textContent();
    return JSON.parse(text.slice(text.indexOf('{')));
  }
  return { editor, readProbe };
}

/** Playwright's own waits back off to half a second, which is too coarse to time anything by. */
export async function until(find, wanted = find) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`This never came true: ${wanted}`);
}

/** The newest webview's page, once `test(argument)` holds in it. */
export const frameWhere = (editor, test, argument) =>
  until(
    async () => {
      const frame = editor.page.frames().at(-1);
      return (await frame.evaluate(test, argument).catch(() => false)) && frame;
    },
    `${test} of ${JSON.stringify(argument)}`,
  );

/** From the release of the button, since Playwright's checks before a click take their own time. */
export async function timeClick(target, outcome) {
  const { mouse } = target.page();
  await target.hover();
  await mouse.down();
  return time(async () => {
    await mouse.up();
    await outcome();
  });
}
