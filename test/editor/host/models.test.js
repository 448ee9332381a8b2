import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { verdict } from '../../cli/project.js';
import { jsonl } from '../../support/scratch.js';
import { KEYS, startStandIn } from '../../support/stand-in.js';
import { eventually } from '../support/eventually.js';
import { choose, executeCommand, figuresOf, project, scriptedUser, setting } from './project.js';

let projects = 0;

/** Rows that no other test has, so that none of their replies is cached. */
function judged(keys, rowCount = 2) {
  const id = ++projects;
  const rows = Array.from({ length: rowCount }, (_, i) => ({ response: `answer ${id}.${i}` }));
  const header = `dataset: rows.jsonl\nscale: [1, 2, 3]\nsampling_count: 1\n${keys}`;
  const files = {
    'rows.jsonl': jsonl(rows),
    'a.metric.md': `---\n${header}\n---\nRate {response}`,
  };
  return project(files)('a.metric.md');
}

describe('providers, reached through the extension host', () => {
  const user = scriptedUser();
  let standIn;

  before(async () => {
    standIn = await startStandIn({
      reply: () => verdict(3),
      models: ['gemini-3.8-flash', 'small'],
    });
    const { GOOGLE_GEMINI_BASE_URL, OLLAMA_BASE_URL, LOCAL_BASE_URL } = standIn.env;
    const addresses = {
      gemini: GOOGLE_GEMINI_BASE_URL,
      ollama: OLLAMA_BASE_URL,
      local: LOCAL_BASE_URL,
    };
    await setting('providerAddresses', addresses);
  });

  after(async () => {
    await setting('providerAddresses', undefined);
    await standIn.close();
  });

  it('asks once for a key, keeps it in SecretStorage alone, and forgets it on request', async () => {
    user.answers = [` ${KEYS.gemini}\n`];
    const [first] = await executeCommand('evalpad.run', judged('judge: gemini/small'));
    assert.deepEqual([first.status, figuresOf(first).mean], ['done', 3]);
    assert.deepEqual(
      user.asked.map(({ title, password }) => [title, password]),
      [['Gemini API Key', true]],
    );

    const [second] = await executeCommand('evalpad.run', judged(''));
    assert.equal(second.plan.metrics[0].judge, 'gemini/gemini-3.8-flash');
    assert.deepEqual([second.status, user.asked.length], ['done', 1]);

    const folder = vscode.workspace.workspaceFolders[0].uri.fsPath;
    const written = readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
    assert.ok(!written.join().includes(KEYS.gemini));
    assert.equal(process.env.GEMINI_API_KEY, undefined);

    user.answers = [choose('Gemini'), ''];
    await executeCommand('evalpad.setApiKey');
    assert.equal(await executeCommand('evalpad.run', judged('judge: gemini/small')), undefined);
    assert.equal(user.asked.at(-1).title, 'Gemini API Key');
  });

  it('asks once for a judge, among the models that the providers list', async () => {
    user.answers = [choose('local/small')];
    await executeCommand('evalpad.run', judged(''));
    const [run] = await executeCommand('evalpad.run', judged(''));
    await setting('judge', undefined);
    assert.equal(run.plan.metrics[0].judge, 'local/small');
    assert.equal(user.asked.length, 1);
    const labels = user.asked[0].items.map(({ label }) => label);
    assert.ok(
      labels.includes('ollama/small') && labels.includes('$(key) Set the Gemini API key...'),
    );
  });

  it('confirms a large run, with its cost, and offers the first rows', async () => {
    await setting('prices', { 'local/small': { input: 1000, output: 1000 } });
    const metric = judged('judge: local/small', 101);
    const before = standIn.requests.length;
    assert.equal(await executeCommand('evalpad.run', metric), undefined);
    assert.equal(standIn.requests.length, before);
    assert.equal(user.asked[0].title, 'Make 101 model calls?');
    assert.match(user.asked[0].detail, /tokens[^]*cost about \d/i);

    user.answers = [choose('First 10')];
    assert.equal((await executeCommand('evalpad.run', metric))[0].rowCount, 10);
    // The 91 calls that are left are under the limit.
    assert.equal((await executeCommand('evalpad.run', metric))[0].usage.calls, 91);
    assert.equal(user.asked.length, 2);
    await setting('prices', undefined);
  });

  it('lists and clears the cache', async () => {
    const metric = judged('judge: ollama/small');
    await executeCommand('evalpad.run', metric);
    user.answers = [(question) => [choose('ollama/small')(question)], 'Delete'];
    await executeCommand('evalpad.inspectCache');
    assert.equal(user.asked[1].title, 'Delete 2 replies from the cache?');
    assert.equal((await executeCommand('evalpad.run', metric))[0].usage.calls, 2);
  });

  it('says why a run stopped', async () => {
    const [run] = await executeCommand('evalpad.run', judged('judge: local/absent'));
    assert.equal(run.status, 'failed');
    assert.match(user.errors.join(), /absent/);
  });
});

describe("the editor's language models", () => {
  const user = scriptedUser();
  let script;

  before(async () => {
    script = await vscode.extensions.getExtension('test.language-model').activate();
  });

  it('judge with no key', async () => {
    const heard = [];
    script.reply = (texts) => heard.push(texts) && ['{"explanation": "Fine.", ', '"score": 2}'];
    const metric = judged('judge: vscode/scripted/judge-1\nsystem_instruction: Be strict.');
    const [run] = await executeCommand('evalpad.run', metric);
    assert.deepEqual([run.status, figuresOf(run).mean, user.asked], ['done', 2, []]);
    assert.ok(run.usage.input_tokens > 0);
    assert.equal(heard[0][0], 'Be strict.');
    assert.match(heard[0][1], /^Rate answer/);
  });

  it('do not hold up a cancel, and their half reply is not kept', async () => {
    let finish;
    script.reply = async function* () {
      yield verdict(1);
      await new Promise((resolve) => (finish = resolve));
    };
    const metric = judged('judge: vscode/judge', 1);
    const running = executeCommand('evalpad.run', metric);
    await eventually(() => assert.ok(finish));
    await executeCommand('evalpad.cancelRun');
    assert.equal((await running)[0].status, 'cancelled');
    finish();

    script.reply = () => [verdict(3)];
    assert.equal(figuresOf((await executeCommand('evalpad.run', metric))[0]).mean, 3);
  });

  it('stop the run when the model is not there', async () => {
    const [run] = await executeCommand('evalpad.run', judged('judge: vscode/absent'));
    assert.equal(run.problems[0].code, 'unknown-model');
  });
});
