import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const commandPath = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Runs the built command. It is asynchronous, so that a stand-in in this process can answer it. */
export async function evalpad(args, { cwd, env } = {}) {
  const child = spawn(process.execPath, [commandPath, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [[status], stdout, stderr] = await Promise.all([
    once(child, 'close'),
    text(child.stdout),
    text(child.stderr),
  ]);
  return { status, stdout, stderr };
}
