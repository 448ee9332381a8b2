// Evalpad beside promptfoo, on the same rows and the same stand-in. It runs only with --peers.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { commandPath } from '../test/support/command.js';
import { jsonl, parseJsonl, scratchFolder } from '../test/support/scratch.js';
import { startStandIn } from '../test/support/stand-in.js';
import { textRows } from './inputs.js';
import { measureProcess, report } from './measure.js';
import {
  installPromptfoo,
  promptfooEntry,
  promptfooNode,
  PROMPTFOO_VERSION,
} from './peers/promptfoo.js';

if (!process.env.EVALPAD_BENCH_PEERS) process.exit();

// promptfoo calls home even with its telemetry off, so it runs where only loopback exists.
if (process.argv[2] !== '--isolated') {
  installPromptfoo();
  const again = [process.execPath, ...process.execArgv, process.argv[1], '--isolated'];
  const isolated = ['--net', '--map-root-user', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  process.exit(spawnSync('unshare', [...isolated, ...again], { stdio: 'inherit' }).status ?? 1);
}
assert.deepEqual(Object.keys(networkInterfaces()), ['lo']);

const ASSERTIONS = {
  exact_match: { type: 'equals', value: '{{reference}}' },
  bleu: { type: 'bleu', value: '{{reference}}' },
  rouge_1: { type: 'rouge-n', value: '{{reference}}' },
  judge: { type: 'llm-rubric', value: 'The reply is clear.', provider: 'openai:chat:judge' },
};
const table = [];

function project(count, metrics) {
  const rows = [...textRows(count)];
  const cwd = scratchFolder({
    'rows.jsonl': jsonl(rows),
    'judge.metric.md':
      '---\nscale: [0, 1]\nsampling_count: 1\n---\nIs the reply clear? {response}\n',
    'tests.jsonl': jsonl(rows.map((vars) => ({ vars }))),
    'promptfooconfig.json': JSON.stringify({
      prompts: ['{{response}}'],
      providers: ['echo'],
      defaultTest: { assert: metrics.map((name) => ASSERTIONS[name]) },
      tests: 'file://tests.jsonl',
    }),
  });
  const state = join(cwd, 'state');
  const tools = {
    evalpad(flags, options) {
      const named = metrics.flatMap((it) => ['--metric', it === 'judge' ? 'judge.metric.md' : it]);
      const args = ['run', 'rows.jsonl', ...named, '--judge', 'openai/judge', '--store', state];
      return measureProcess([commandPath, ...args, '--output', 'out.jsonl', ...flags], options);
    },
    promptfoo(flags, options) {
      const args = ['eval', '--no-table', '--no-progress-bar', '--output', 'out.jsonl'];
      const env = {
        ...options.env,
        PROMPTFOO_CONFIG_DIR: state,
        PROMPTFOO_DISABLE_TELEMETRY: '1',
        PROMPTFOO_DISABLE_UPDATE: '1',
        PROMPTFOO_FAILED_TEST_EXIT_CODE: '0',
      };
      const given = flags.map((flag) => flag.replace('--concurrency', '--max-concurrency'));
      return measureProcess([promptfooEntry, ...args, ...given], {
        ...options,
        env,
        node: promptfooNode,
      });
    },
  };

  /** A run counts only if it gives every row a result. */
  return async (tool, { flags = [], cached = false, ...options }) => {
    const before = () => {
      const caches = cached ? [] : [join(state, 'cache')];
      for (const path of [join(cwd, 'out.jsonl'), ...caches])
        rmSync(path, { recursive: true, force: true });
    };
    const figures = await tools[tool](flags, { cwd, before, ...options });
    const results = parseJsonl(readFileSync(join(cwd, 'out.jsonl'), 'utf8'));
    assert.equal(results.length, count);
    // promptfoo marks an error, as opposed to a failed assertion, with reason 2.
    assert.ok(!results.some(({ failureReason }) => failureReason === 2));
    return figures;
  };
}

function record(name, ours, theirs) {
  table.push({
    Case: name,
    'Evalpad (s)': ours.wallMs / 1000,
    'promptfoo (s)': theirs.wallMs / 1000,
    'Times faster': theirs.wallMs / ours.wallMs,
    'Evalpad (MB)': ours.peakMb,
    'promptfoo (MB)': theirs.peakMb,
    ...(theirs.refused && { Refusals: `${ours.refused} and ${theirs.refused}` }),
  });
}

async function computed(name, count, metrics) {
  const run = project(count, metrics);
  record(name, await run('evalpad', { repeat: 9 }), await run('promptfoo', { repeat: 3 }));
}

/** Each tool gets a stand-in of its own, and takes each case in turn. */
async function judged(cases, serverOptions) {
  const figures = [];
  for (const tool of ['evalpad', 'promptfoo']) {
    const reply = () => '{"explanation":"Clear.","reason":"Clear.","pass":true,"score":1}';
    const server = await startStandIn({ latency: 200, reply, ...serverOptions });
    const run = project(1000, ['judge']);
    for (const options of Object.values(cases)) {
      const before = server.requests.length;
      figures.push({ ...(await run(tool, { env: server.env, ...options })), ...server.counts });
      assert.equal(server.requests.length === before, options.cached === true);
    }
    await server.close();
  }
  const names = Object.keys(cases);
  names.forEach((name, i) =>
    record(`1,000 judged rows, ${name}`, figures[i], figures[i + names.length]),
  );
}

await computed('10 rows, BLEU', 10, ['bleu']);
await computed('2,000 rows of 42 words; exact match, BLEU, ROUGE-1', 2000, [
  'exact_match',
  'bleu',
  'rouge_1',
]);
await judged({
  'default settings': {},
  'all cached': { cached: true, repeat: 3 },
  'concurrency 64': { flags: ['--concurrency', '64'] },
});
await judged({ 'unknown quota of 20 a second': {} }, { quota: 20 });

report(`Beside promptfoo ${PROMPTFOO_VERSION}, as whole processes`, table);
