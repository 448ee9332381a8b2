// The command beside a script on sacreBLEU and rouge-score. It runs only with --peers.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { commandPath } from '../test/support/command.js';
import { scratchFolder } from '../test/support/scratch.js';
import { writeTextRows } from './inputs.js';
import { measureProcess, report, time } from './measure.js';
import { peerPython, scoreWithPeers } from './peers/python.js';

const METRICS = ['bleu', 'rouge_1', 'rouge_2', 'rouge_l', 'rouge_l_sum'];

const python = peerPython();
const cwd = scratchFolder();
const table = [];

for (const rows of python ? [20_000, 200_000] : []) {
  const file = writeTextRows(join(cwd, `${rows}.jsonl`), rows);
  const args = ['run', file, ...METRICS.flatMap((name) => ['--metric', name]), '--json'];
  const ours = await measureProcess([commandPath, ...args], { cwd });
  const [{ summary_metrics: figures }] = JSON.parse(ours.stdout).runs;
  let means;
  const theirs = await time(() => ({ means } = scoreWithPeers(python, file, METRICS)));
  for (const name of METRICS) assert.ok(Math.abs(figures[`${name}/mean`] - means[name]) < 1e-9);
  const seconds = { 'Evalpad (s)': ours.wallMs / 1000, 'Python (s)': theirs / 1000 };
  table.push({ Rows: rows, ...seconds, 'Times faster': theirs / ours.wallMs });
}

if (python) report('BLEU and four ROUGEs on rows of 42 words, as whole processes', table);
