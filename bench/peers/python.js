import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGES = ['sacrebleu==2.6.0', 'rouge-score==0.1.2'];

const folder = fileURLToPath(new URL('../../.cache/python-peers', import.meta.url));
const isWindows = process.platform === 'win32';

/** Scores a JSON Lines file with the reference libraries. Its first lines give the usage. */
export const scoreScript = fileURLToPath(new URL('./score.py', import.meta.url));

/** The path of a Python that has the peers, or undefined unless they were asked for. */
export function peerPython() {
  if (!process.env.EVALPAD_BENCH_PEERS) return undefined;
  const python = join(folder, isWindows ? 'Scripts/python.exe' : 'bin/python');
  const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 2, 2] });
  if (!existsSync(python)) run(isWindows ? 'python' : 'python3', '-m', 'venv', folder);
  run(python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...PACKAGES);
  return python;
}

/** Gives `{ rows, seconds, means }`, with the CPU seconds of scoring alone. */
export const scoreWithPeers = (python, dataset, metrics) =>
  JSON.parse(execFileSync(python, [scoreScript, dataset, ...metrics], { encoding: 'utf8' }));
