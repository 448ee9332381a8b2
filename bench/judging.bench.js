// Judging through the command, against a stand-in in this process that takes 200 ms for each call.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandPath } from '../test/support/command.js';
import { seeded } from '../test/support/random.js';
import { jsonl, parseJsonl, scratchFolder } from '../test/support/scratch.js';
import { startStandIn } from '../test/support/stand-in.js';
import { measureProcess, report } from './measure.js';

const ROWS = 1000;
const LATENCY_MS = 200;
const QUOTA = 20;
const FAULTS = [429, 500, 'reset', 'hang'];

const scoreOf = (row) => 1 + (row % 5);
const rows = Array.from({ length: ROWS }, (_, row) => ({
  prompt: `Question ${row}: where is my order?`,
  response: 'It left our warehouse yesterday, and should be with you by Friday. '.repeat(4),
}));
const cwd = scratchFolder({
  'rows.jsonl': jsonl(rows),
  'calm.metric.md': `---
dataset: rows.jsonl
scale: [1, 2, 3, 4, 5]
sampling_count: 1
---
Would a worried buyer feel better after this?
Customer: {prompt}
Reply: {response}
`,
});

function verdict({ prompt }) {
  const score = scoreOf(Number(/Question (\d+)/.exec(prompt)[1]));
  return JSON.stringify({ explanation: 'It gives a date.', score });
}

const emptyStore = () => rmSync(join(cwd, '.evalpad'), { recursive: true, force: true });

/** A run counts only if every row has its own score. */
async function judge(server, provider, flags = [], options = {}) {
  const args = ['run', 'calm.metric.md', '--judge', `${provider}/judge`, '--output', 'out.jsonl'];
  const figures = await measureProcess([commandPath, ...args, ...flags], {
    cwd,
    env: server.env,
    before: emptyStore,
    ...options,
  });
  const scored = parseJsonl(readFileSync(join(cwd, 'out.jsonl'), 'utf8'));
  assert.deepEqual(
    scored.map((row) => row['calm/score']),
    rows.map((_, row) => scoreOf(row)),
  );
  return figures;
}

async function plainPool(server, concurrency) {
  const bodies = server.requests.filter(({ provider }) => provider === 'local').slice(-ROWS);
  writeFileSync(join(cwd, 'bodies.jsonl'), jsonl(bodies.map(({ body }) => body)));
  const pool = fileURLToPath(new URL('./plain-pool.js', import.meta.url));
  const args = [pool, server.env.LOCAL_BASE_URL, 'bodies.jsonl', String(concurrency)];
  return measureProcess(args, { cwd, repeat: 3 });
}

const table = [];

function record(name, { wallMs, cpuMs, peakMb }, floorMs, more) {
  const floor = floorMs && { 'Times the floor': wallMs / floorMs };
  const figures = { 'Wall (s)': wallMs / 1000, 'CPU (s)': cpuMs / 1000, 'Peak (MB)': peakMb };
  table.push({ Case: name, ...figures, ...floor, ...more });
}

async function withServer(options, work) {
  const server = await startStandIn({ latency: LATENCY_MS, reply: verdict, ...options });
  await work(server).finally(server.close);
}

await withServer({}, async (server) => {
  record('default settings', await judge(server, 'local', [], { repeat: 3 }));
  const sent = server.requests.length;
  record('all cached', await judge(server, 'local', [], { repeat: 5, before: undefined }));
  assert.equal(server.requests.length, sent);

  const floor = await plainPool(server, 64);
  record('a plain fetch pool of 64', floor);
  for (const [provider, api] of [
    ['local', 'OpenAI'],
    ['gemini', 'Gemini'],
  ]) {
    const figures = await judge(server, provider, ['--concurrency', '64'], { repeat: 3 });
    record(`concurrency 64, ${api} API`, figures, floor.wallMs);
  }
});

await withServer({ quota: QUOTA }, async (server) => {
  const figures = await judge(server, 'local');
  const failed = { 'Failed calls': server.counts.refused };
  record(`unknown quota of ${QUOTA} a second`, figures, (ROWS / QUOTA) * 1000, failed);
});

const { random } = seeded(1);
const faulty = (request) =>
  random() < 0.3 ? { fault: FAULTS[Math.floor(random() * FAULTS.length)] } : verdict(request);

await withServer({ reply: faulty }, async (server) => {
  const figures = await judge(server, 'local');
  const failed = { 'Failed calls': server.requests.length - ROWS };
  record('30% of calls fail (429, 500, reset, hang)', figures, undefined, failed);
});

report(`Judging ${ROWS} rows, one sample each, at ${LATENCY_MS} ms a call`, table);
