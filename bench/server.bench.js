// The language server over LSP, while a 1 GB dataset is being scanned in the background.
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startServer } from '../test/server/lsp.js';
import { jsonl, scratchFolder } from '../test/support/scratch.js';
import { median, percentile, report, time } from './measure.js';

const DATASET_BYTES = 1e9;
const EDITS = 100;
const TYPING_MS = 10;
const METRIC = 'calm.metric.md';

const folder = scratchFolder();
const selectedDataset = join(folder, 'large.jsonl');
const rows = Array.from({ length: 2000 }, (_, id) => ({
  id,
  prompt: `Where is order ${id}? `.repeat(8),
  response: `Order ${id} left our warehouse today. `.repeat(12),
  meta: { topic: `topic ${id % 7}`, turns: id % 5 },
}));
const block = jsonl(rows);
const file = openSync(selectedDataset, 'w');
for (let size = 0; size < DATASET_BYTES;) size += writeSync(file, block);
closeSync(file);

const RUBRIC = 'Judge how well the reply calms the customer, and quote what decides it.\n'.repeat(
  40,
);
const metricText = (edit) =>
  `---\nscale: [1, 2, 3, 4, 5]\n---\n{respones}\n${RUBRIC}{prompt} {meta.topic} ${edit}`;

let server, found;
const check = async (edit) => {
  await server.write(METRIC, metricText(edit));
  found = await server.diagnostics(METRIC);
};
const completeAt = (line) => server.ask('completion', METRIC, { position: { line, character: 1 } });
// An unknown column is a warning until the scan ends, and then an error.
const isScanning = () => found[0].severity === 2;

const start = await time(async () => (server = await startServer(folder, { selectedDataset })));
const first = await time(() => check(''));
const samples = { 'edit to diagnostics': [], 'column completion': [], 'key completion': [] };
for (let edit = 0; edit < EDITS && isScanning(); edit++) {
  samples['edit to diagnostics'].push(await time(() => check(edit)));
  samples['column completion'].push(await time(() => completeAt(3)));
  samples['key completion'].push(await time(() => completeAt(1)));
  await pause(TYPING_MS);
}
await server.stop();

const figures = (name, times, target) => ({
  case: name,
  samples: times.length,
  'median ms': median(times),
  'p95 ms': percentile(times, 95),
  'target ms': target,
});
report('Language server, during the scan of a 1 GB dataset', [
  figures('process start to first diagnostics', [start + first], 300),
  figures('open to first diagnostics', [first], 300),
  ...Object.entries(samples).map(([name, times]) => figures(name, times, 20)),
]);
