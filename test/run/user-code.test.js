import { LosslessNumber } from 'lossless-json';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { UserCode } from '../../src/core/run/user-code.js';
import { scratchFolder } from '../support/scratch.js';

const opened = [];

/** The first file is the one to run. */
function open(files, options) {
  const named = typeof files === 'string' ? { 'a.metric.js': files } : files;
  const folder = scratchFolder(named);
  const code = new UserCode(join(folder, Object.keys(named)[0]), options);
  opened.push(code);
  return Object.assign(code, { folder });
}

async function scores(code, rows) {
  const outcomes = await Promise.all(rows.map((n) => code.score({ n })));
  return outcomes.map((outcome) => outcome.score ?? outcome.reason);
}

describe("the user's code", () => {
  afterEach(() => opened.splice(0).forEach((code) => code.close()));

  const projects = {
    'ESM in a CommonJS project': {
      'a.metric.js': 'export default (row) => row.n * 2;',
      'package.json': '{"type":"commonjs"}',
    },
    'CommonJS in an ESM project': {
      'a.metric.js': 'const { ok } = require("node:assert"); module.exports = (row) => row.n * 2;',
      'package.json': '{"type":"module"}',
    },
    'compiled CommonJS': {
      'a.metric.js': 'exports.__esModule = true; exports.default = require("./twice.js");',
      'twice.js': 'module.exports = (row) => row.n * 2;',
    },
    'TypeScript that imports files and packages': {
      'mé tric (1)/a.metric.ts': `import { Factor, type Row } from '../lib/types.js';
        import { times } from '../lib';
        import data from '../data.json';
        import one from 'one';
        await Promise.resolve();
        export default async (row: Row): Promise<number> => times(row.n, Factor.Two) * one * data.one;`,
      'lib/types.ts': 'export enum Factor { Two = 2 }\nexport interface Row { n: number }',
      'lib/index.ts': 'export const times = (a: number, b: number) => a * b;',
      'data.json': '{"one":1}',
      'node_modules/one/index.js': 'module.exports = 1;',
    },
  };
  for (const [title, files] of Object.entries(projects)) {
    it(`runs ${title}`, async () => assert.deepEqual(await scores(open(files), [21]), [42]));
  }

  const broken = {
    'a JavaScript syntax error': [{ 'a.metric.js': 'export default 1;\n\nlet = = 2;' }, /Syntax/],
    'a TypeScript syntax error': [{ 'a.metric.ts': '\n\nexport default (a: ) => 1;' }, /Syntax/],
    'a throw': [{ 'a.metric.ts': 'type A = 1;\n\nthrow new Error("no key");' }, /no key/],
    'an exit': [{ 'a.metric.js': '\n\nprocess.exit(0);' }, /process\.exit\(0\)/],
    'a broken import': [{ 'a.metric.js': 'import "./b.js";', 'b.js': 'export {};\n\n)' }, /Syntax/],
  };
  for (const [title, [files, message]] of Object.entries(broken)) {
    it(`gives the file and line of ${title}`, async () => {
      const code = open(files);
      await assert.rejects(code.ready(), ({ problems: [problem] }) => {
        assert.match(problem.message, message);
        assert.equal(problem.file, join(code.folder, Object.keys(files).at(-1)));
        assert.equal(problem.range.start.line, 3);
        return true;
      });
    });
  }

  it('asks for a default export', async () => {
    await assert.rejects(open('export const a = 1;').score({}), /a\.metric\.js: .*default export/);
  });

  it('takes numbers, booleans and explained scores, and nothing else', async () => {
    const code = open('export default (row) => eval(row.n);');
    assert.deepEqual(
      await scores(code, ['0.5', 'true', 'false', '({ score: false })']),
      [0.5, 1, 0, 0],
    );
    assert.deepEqual(await code.score({ n: '({ score: 2, explanation: "Two." })' }), {
      status: 'scored',
      score: 2,
      explanation: 'Two.',
    });
    const bad = ['NaN', 'undefined', "'1'", 'null', 'Infinity', '{ score: NaN }', '{}'];
    const reasons = await scores(
      code,
      bad.map((value) => `(${value})`),
    );
    bad.forEach((value, at) => assert.ok(reasons[at].includes(`returned ${value}, not`), value));
  });

  const faults = {
    'a throw': ['throw new TypeError("bad row")', /^TypeError: bad row \(a\.metric\.js:2\)$/],
    'a throw in a callback': [
      'await new Promise(() => setTimeout(() => { throw "late" }))',
      /^late$/,
    ],
    'process.exit': ['try { process.exit(1) } catch {}', /process\.exit\(1\)/],
    'a crash': ['process.kill(process.pid, "SIGKILL")', /process ended/],
    'an endless loop': ['for (;;);', /within 0\.5 s/],
    'an endless loop after an await': ['await 0; for (;;);', /within 0\.5 s/],
    'a promise that never settles': ['await new Promise(() => {})', /within 0\.5 s/],
  };
  for (const [title, [fault, reason]] of Object.entries(faults)) {
    it(`loses only one row to ${title}`, async () => {
      const source = `export default async ({ n }) => {
        if (n === 2) { ${fault} }
        return new Promise((resolve) => setTimeout(resolve, 20, n));
      };`;
      const results = await scores(open(source, { timeoutMs: 500 }), [0, 1, 2, 3, 4]);
      assert.match(results.splice(2, 1)[0], reason);
      assert.deepEqual(results, [0, 1, 3, 4]);
    });
  }

  it('lets the file set its time limit', async () => {
    const code = open('export const timeout = 0.1; export default () => { for (;;); };');
    assert.match((await code.score({})).reason, /within 0\.1 s/);
  });

  it('runs async rows together, up to a limit', async () => {
    const source = `let active = 0;
      export default async () => {
        const seen = ++active;
        await new Promise((resolve) => setTimeout(resolve, 200));
        active--;
        return seen;
      };`;
    assert.equal(Math.max(...(await scores(open(source, { concurrency: 3 }), [1, 2, 3, 4, 5]))), 3);
  });

  it('keeps 100,000 rows in their places', async () => {
    const rows = Array.from({ length: 100_000 }, (_, n) => n);
    assert.deepEqual(await scores(open('export default (row) => row.n;'), rows), rows);
  });

  it('passes plain values', async () => {
    const code = open('export default (row) => JSON.stringify(row);');
    const cells = {
      ['__proto__']: 'x',
      price: [new LosslessNumber('1.50')],
      id: new LosslessNumber('12345678901234567891'),
    };
    const { text } = await code.respond(cells);
    assert.equal(text, '{"__proto__":"x","price":[1.5],"id":"12345678901234567891"}');
  });

  it('takes text or tool calls as a response', async () => {
    const code = open({ 'a.candidate.js': 'export default (row) => row.reply;' });
    const respond = async (reply) => {
      const { text, toolCalls, error } = await code.respond({ reply });
      return error ?? [text, toolCalls];
    };
    const call = { name: 'find', arguments: { id: 1 } };
    assert.deepEqual(await respond(''), ['', undefined]);
    assert.deepEqual(await respond({ content: 'Hi', tool_calls: [call] }), ['Hi', [call]]);
    const openAi = {
      content: null,
      tool_calls: [{ function: { ...call, arguments: '{"id":1}' } }],
    };
    assert.deepEqual(await respond(openAi), ['', [call]]);
    assert.match(await respond({ answer: 'Hi' }), /returned \{ answer: 'Hi' \}, not text/);
  });

  it('loads the file afresh for each run', async () => {
    const first = open('export default () => 1;');
    await first.ready();
    const file = join(first.folder, 'a.metric.js');
    writeFileSync(file, 'export default () => 2;');
    opened.push(new UserCode(file));
    assert.deepEqual([await scores(first, [0]), await scores(opened.at(-1), [0])], [[1], [2]]);
  });

  it('stops at once when the run is cancelled', async () => {
    const controller = new AbortController();
    const code = open('export default () => { for (;;); };', { signal: controller.signal });
    await code.ready();
    const outcome = code.score({});
    setTimeout(() => controller.abort(), 50);
    await assert.rejects(outcome, { name: 'AbortError' });
  });

  it('prints to standard error, and does not outlive a killed parent', async () => {
    const folder = scratchFolder({
      'a.metric.js': 'export default () => { console.log("busy"); for (;;); };',
    });
    const module = new URL('../../src/core/run/user-code.js', import.meta.url);
    const script = join(folder, 'parent.mjs');
    writeFileSync(
      script,
      `import { UserCode } from ${JSON.stringify(module)};
      await new UserCode(process.argv[2], { timeoutMs: 60_000 }).score({});`,
    );
    const parent = spawn(process.execPath, ['--import=tsx', script, join(folder, 'a.metric.js')]);
    const stdout = text(parent.stdout);
    assert.match(String(await once(parent.stderr, 'data')), /^busy/);
    parent.kill('SIGKILL');
    // The child shares the pipe, so this waits for its end too.
    await once(parent, 'close');
    assert.equal(await stdout, '');
  });
});
