// node scripts/test.js [FILE or FOLDER...] [--grep TEXT] [--editor]
// With --editor, an editor is fetched if none is at hand, and its suites must run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import * as programs from '../test/editor/support/programs.js';
import { scratchFolder } from '../test/support/scratch.js';

const { values: options, positionals } = parseArgs({
  options: { grep: { type: 'string', short: 'g' }, editor: { type: 'boolean' } },
  allowPositionals: true,
});

function testFiles(path) {
  if (!statSync(path).isDirectory()) return [relative('.', path)];
  return readdirSync(path, { recursive: true })
    .filter((name) => name.endsWith('.test.js'))
    .map((name) => relative('.', join(path, name)))
    .sort();
}

const within = (folder) => (file) => file.startsWith(join('test', folder, '/'));
// Live tests call real providers, so they run only when they are named.
const files =
  positionals.length > 0
    ? positionals.flatMap(testFiles)
    : testFiles('test').filter((file) => !within('live')(file));
const hostFiles = files.filter(within('editor/host'));
const journeyFiles = files.filter(within('editor/journeys'));
const plainFiles = files.filter((file) => !within('editor')(file));
const totals = { passes: 0, failures: 0 };

/** A suite that crashes, or leaves no result, counts as a failure. */
async function trySuite(name, run) {
  const resultFile = join(scratchFolder(), 'result.json');
  const crash = await run({ EVALPAD_TEST_RESULT: resultFile }).catch((error) => error);
  const result = existsSync(resultFile) ? JSON.parse(readFileSync(resultFile, 'utf8')) : undefined;
  if (result && (!crash || result.failures > 0)) return result;
  console.error(`The ${name} did not finish. ${crash?.message ?? ''}`);
  return { passes: result?.passes ?? 0, failures: 1 };
}

async function runSuite(name, suiteFiles, run, { inEditor = false } = {}) {
  if (suiteFiles.length === 0) return;
  let result = await trySuite(name, run);
  // On a busy machine a webview can take the focus back and so dismiss the editor's own picker.
  if (inEditor && result.failures > 0) {
    console.log(`The ${name} failed, so it runs once more in a new editor.`);
    result = await trySuite(name, run);
  }
  totals.passes += result.passes;
  totals.failures += result.failures;
}

async function node(args, env) {
  const child = spawn(process.execPath, args, {
    stdio: 'inherit',
    env: { ...process.env, ...env },
  });
  const stop = () => child.kill();
  process.once('SIGTERM', stop);
  const [status, signal] = await once(child, 'exit');
  process.off('SIGTERM', stop);
  if (status !== 0) throw new Error(`${args[0]} ended with ${status ?? signal}.`);
}

function mocha(args, env) {
  const grep = options.grep ? ['--grep', options.grep] : [];
  const common = ['--exit', '--reporter', './test/support/reporter.cjs', ...grep];
  return node(['node_modules/mocha/bin/mocha.js', ...common, ...args], env);
}

async function findEditor() {
  if (options.editor && !process.env.EVALPAD_VSCODE) await programs.installWebEditor();
  const web = Boolean(programs.findCodeServer() && (await programs.findChromium()));
  const download = options.editor && !web;
  const desktop =
    process.env.EVALPAD_VSCODE || (download ? await programs.installDesktopEditor() : undefined);
  return { web, desktop };
}

// Downloads come first, while the shell's proxy is still set.
const { web, desktop } = await findEditor();
await runSuite('tests', plainFiles, (env) => mocha(plainFiles, env));

await import('../test/support/environment.js');
if (web || desktop) {
  const { runInHost } = await import('../test/editor/support/run-host.js');
  const run = (env) => runInHost(hostFiles, { desktop, grep: options.grep, env });
  await runSuite('extension host suite', hostFiles, run, { inEditor: true });
}
if (web && journeyFiles.length > 0) {
  await node(['scripts/package.js']);
  const setUp = ['--timeout', '180000', '--require', './test/editor/support/editor.js'];
  for (const file of journeyFiles) {
    const run = (env) => mocha([...setUp, file], env);
    await runSuite(`journey ${file}`, [file], run, { inEditor: true });
  }
} else if (desktop && journeyFiles.length > 0) {
  console.log('Journeys did not run: they need code-server, which micromamba or conda installs.');
  if (options.editor) totals.failures += 1;
} else if (files.length > plainFiles.length && !desktop) {
  console.log('No editor is at hand: `npm run test:editor` gets one and runs the editor suites.');
}

console.log(`${totals.passes} passed, ${totals.failures} failed`);
process.exitCode = totals.failures > 0 || totals.passes === 0 ? 1 : 0;
