// Calibration through the command, and what the engine does for one key press of labelling.
import assert from 'node:assert/strict';
import { calibrate } from '../src/core/calibration/calibrate.js';
import { LabelledRun } from '../src/core/calibration/labelled-run.js';
import { Store } from '../src/core/store/store.js';
import { commandPath, evalpad } from '../test/support/command.js';
import { jsonl, scratchFolder } from '../test/support/scratch.js';
import { startStandIn } from '../test/support/stand-in.js';
import { measureProcess, percentile, report, time } from './measure.js';

const PRESSES = 100;
const METRIC = `---
dataset: rows.jsonl
scale: [1, 2, 3, 4, 5]
judge: local/judge
sampling_count: 1
---
Is this reply reassuring? {response}
`;

const rowsOf = (count) =>
  Array.from({ length: count }, (_, n) => ({
    response: `Order ${n} left our warehouse yesterday. ${'It should be with you soon. '.repeat(n % 9)}`,
    human: 1 + (n % 5),
    judge: 1 + ((n % 4 ? n : n >> 2) % 5),
  }));

const commands = [];
for (const labels of [100, 1000, 10_000]) {
  const cwd = scratchFolder({ 'rows.jsonl': jsonl(rowsOf(labels)) });
  const args = ['calibrate', 'rows.jsonl', '--predicted', 'judge', '--human', 'human', '--json'];
  const { wallMs, cpuMs, stdout } = await measureProcess([commandPath, ...args], {
    cwd,
    repeat: 3,
  });
  assert.equal(JSON.parse(stdout).metrics.judge.n, labels);
  commands.push({ labels, 'whole process, ms': wallMs, 'CPU, ms': cpuMs });
}
report('evalpad calibrate --predicted, with intervals', commands);

const standIn = await startStandIn({
  reply: ({ prompt }) => JSON.stringify({ explanation: 'Calm.', score: 1 + (prompt.length % 5) }),
});
const presses = [];
for (const count of [500, 5000]) {
  const root = scratchFolder({ 'rows.jsonl': jsonl(rowsOf(count)), 'calm.metric.md': METRIC });
  const ran = await evalpad(['run', 'calm.metric.md', '--json'], { cwd: root, env: standIn.env });
  const stored = await new Store({ root }).openRun(JSON.parse(ran.stdout).runs[0].id);
  const run = new LabelledRun([stored], 'calm');
  const read = async () => (await run.read(undefined, [])).rows;

  let turn;
  const openMs = await time(async () => (turn = await run.turn(await read(), undefined, true)));
  const times = [];
  for (let press = 0; press < PRESSES; press++) {
    const { id } = turn.card;
    const give = async () => {
      await run.label(await read(), id, 1 + (press % 5));
      turn = await run.turn(await read(), id, true);
    };
    times.push(await time(give));
  }
  assert.equal(turn.progress.labelled, PRESSES);
  presses.push({
    rows: count,
    'first row, ms': openMs,
    'label saved and next row, p95 ms': percentile(times, 95),
    [`figures of ${PRESSES} labels, ms`]: await time(async () =>
      calibrate(run.metric, await read()),
    ),
  });
}
await standIn.close();
report('Labelling, in the engine', presses);
