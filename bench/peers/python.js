import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { pythonWith } from '../../test/support/python-environment.js';

const PACKAGES = 'sacrebleu==2.6.0 rouge-score==0.1.2';

/** Scores a JSON Lines file with the reference libraries. Its first lines give the usage. */
export const scoreScript = fileURLToPath(new URL('./score.py', import.meta.url));

/** The path of a Python that has the peers, or undefined unless they were asked for. */
export const peerPython = () =>
  process.env.EVALPAD_BENCH_PEERS ? pythonWith('python-peers', PACKAGES) : undefined;

/** Gives `{ rows, seconds, means }`, with the CPU seconds of scoring alone. */
export const scoreWithPeers = (python, dataset, metrics) =>
  JSON.parse(execFileSync(python, [scoreScript, dataset, ...metrics], { encoding: 'utf8' }));
