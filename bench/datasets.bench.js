// The readers and the background scan. Each read runs in a process of its own, for its peak memory.
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { fileURLToPath } from 'node:url';
import { Profiler } from '../src/core/dataset/profile.js';
import { readRows } from '../src/core/dataset/read.js';
import { DatasetScans } from '../src/core/dataset/scans.js';
import { scratchFolder } from '../test/support/scratch.js';
import { measureProcess, report, time } from './measure.js';

const rowAt = (id) => ({
  id,
  prompt: `What does order ${id} cost, and when will it arrive?`,
  response: `Order ${id} costs ${id % 97} euros, and it should be with you on "Tuesday" at the latest.`,
  reference: `It costs ${id % 97} euros and arrives on Tuesday.`,
});

const csvCell = (value) => `"${String(value).replaceAll('"', '""')}"`;

const FORMATS = {
  jsonl: { line: (row) => `${JSON.stringify(row)}\n` },
  csv: {
    start: 'id,prompt,response,reference\n',
    line: (row) => `${Object.values(row).map(csvCell).join(',')}\n`,
  },
  json: { start: '[', line: (row) => `${row.id ? ',' : ''}\n${JSON.stringify(row)}`, end: ']' },
};

function writeDataset(format, count) {
  const { start = '', line, end = '' } = FORMATS[format];
  const path = join(scratchFolder(), `rows.${format}`);
  appendFileSync(path, start);
  for (let first = 0; first < count; first += 10_000) {
    appendFileSync(
      path,
      Array.from({ length: 10_000 }, (_, at) => line(rowAt(first + at))).join(''),
    );
  }
  appendFileSync(path, end);
  return path;
}

async function readAndProfile(path) {
  const profiler = new Profiler(path);
  const ms = await time(async () => {
    for await (const batch of readRows({ path })) profiler.add(batch);
  });
  console.log(JSON.stringify({ ms, rowCount: profiler.profile(true).rowCount }));
}

async function measureRead(path, format, count) {
  const script = fileURLToPath(import.meta.url);
  const { stdout, peakMb } = await measureProcess(['--import', 'tsx', script, path]);
  const { ms, rowCount } = JSON.parse(stdout);
  if (rowCount !== count) throw new Error(`Read ${rowCount} of ${count} rows.`);
  return {
    format,
    rows: count,
    'file MB': statSync(path).size / 1e6,
    ms,
    'rows/s': (count / ms) * 1000,
    'peak MB': peakMb,
  };
}

async function measureScan(path, format) {
  const scans = new DatasetScans();
  const first = await time(() => scans.current({ path }));
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const rest = await time(() => scans.complete({ path }));
  delay.disable();
  const steps = await time(async () => {
    for (let index = 0; index < 1000; index++) await scans.row({ path }, index);
  });
  scans.forget(path);
  return {
    format,
    'first profile ms': first,
    'whole scan ms': first + rest,
    'event loop p99 ms': delay.percentile(99) / 1e6,
    'event loop max ms': delay.max / 1e6,
    'next row ms': steps / 1000,
  };
}

if (process.argv[2]) {
  await readAndProfile(process.argv[2]);
} else {
  const reads = [];
  const scans = [];
  for (const format of Object.keys(FORMATS)) {
    for (const count of [100_000, 1_000_000]) {
      const path = writeDataset(format, count);
      reads.push(await measureRead(path, format, count));
      if (count === 1_000_000) scans.push(await measureScan(path, format));
      rmSync(path);
    }
  }
  report('Reading and profiling a dataset (memory includes the TypeScript loader)', reads);
  report('Scanning a million rows in the background', scans);
}
