import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/scratch.js';
import { KEYS, startStandIn } from '../support/stand-in.js';
import { ask, clientFor, closeAfterEach, problemOf, standIn } from './support.js';

const rows = (count, make) => Array.from({ length: count }, (_, row) => make(`row ${row}`));

/** Runs many rows into the answer, and gives the one problem that all of them end with. */
async function doomedBy(answer, model = 'gemini/m', more = {}) {
  const server = await standIn({ reply: () => answer });
  const { generate } = await clientFor(server.env);
  const problems = await Promise.all(
    rows(200, (text) => problemOf(generate(ask(model, text, more)))),
  );
  assert.equal(new Set(problems).size, 1);
  return { ...problems[0], calls: server.requests.length };
}

describe('a failure that dooms the run', () => {
  closeAfterEach();

  for (const [model, answer, code, advice] of [
    ['gemini/m', { status: 400, message: 'API key not valid.' }, 'bad-key', /GEMINI_API_KEY/],
    ['openai/m', { status: 401 }, 'bad-key', /OPENAI_API_KEY/],
    ['local/m', { status: 401 }, 'missing-key', /Set LOCAL_API_KEY/],
    ['gemini/m', { status: 403 }, 'no-permission', /GEMINI_API_KEY/],
    ['gemini/m', { status: 404 }, 'unknown-model', /name gemini\/m/],
    ['ollama/m', { status: 404 }, 'unknown-model', /ollama pull m/],
    ['gemini/m', { fault: 'daily-quota' }, 'quota-spent', /Run again.*replies are kept/],
    ['openai/m', { status: 429, code: 'insufficient_quota' }, 'quota-spent', /Run again/],
    ['openai/m', { status: 429, retryAfter: 7200 }, 'quota-spent', /retry_timeout/],
    ['vertex/m', { status: 401 }, 'missing-credentials', /gcloud auth application-default login/],
    ['vertex/m', { status: 403 }, 'no-permission', /test-project.*roles\/aiplatform\.user/],
    [
      'vertex/m',
      { status: 403, details: [{ reason: 'SERVICE_DISABLED' }] },
      'api-disabled',
      /gcloud services enable aiplatform\.googleapis\.com --project test-project/,
    ],
  ]) {
    it(`is ${code} for ${JSON.stringify(answer)} from ${model}`, async () => {
      const problem = await doomedBy(answer, model);
      assert.equal(problem.code, code);
      assert.match(problem.message, advice);
      assert.match(problem.message, /^127\.0\.0\.1:\d+ answered 4/);
      assert.ok(problem.calls <= 8, `${problem.calls} calls`);
    });
  }

  it("names a refused setting, in the provider's words", async () => {
    const message = "Unsupported value: 'temperature' does not support 0 with this model.";
    const problem = await doomedBy({ status: 400, message }, 'openai/m', {
      config: { temperature: 0 },
    });
    assert.equal(problem.code, 'refused-setting');
    assert.ok(problem.message.includes(`${message} Change or remove temperature`));
    assert.ok(problem.calls <= 8);
  });

  it('is a 400 with no reason, if no call gets through', async () => {
    const problem = await doomedBy({ status: 400, message: 'User location is not supported.' });
    assert.equal(problem.code, 'refused-request');
    assert.match(problem.message, /User location/);
    assert.ok(problem.calls < 50);
  });

  it('is a refusal that a gateway passes on with status 200', async () => {
    const body = { error: { code: 402, message: 'Out of credits' } };
    assert.equal((await doomedBy({ status: 200, body }, 'local/m')).code, 'quota-spent');
  });

  it('is an address that serves web pages', async () => {
    const problem = await doomedBy({ status: 200, body: '<html>Welcome</html>' }, 'local/m');
    assert.match(problem.message, /something other than JSON: check its address/);
  });

  for (const provider of ['gemini', 'vertex', 'ollama']) {
    it(`names the host and the cause when ${provider} is out of reach`, async () => {
      const server = await startStandIn();
      await server.close();
      const { generate } = await clientFor(server.env);
      const { code, message } = await problemOf(generate(ask(`${provider}/m`)));
      assert.equal(code, 'unreachable');
      assert.match(message, /Cannot reach 127\.0\.0\.1:\d+ \(.*ECONNREFUSED/);
    });
  }

  it('still stores the replies that were in flight', async () => {
    const reply = ({ prompt }) => (prompt === 'row 3' ? { fault: 'daily-quota' } : 'Paid for');
    const server = await standIn({ reply, latency: 100 });
    const { client, generate } = await clientFor(server.env);
    await Promise.allSettled(rows(4, (text) => generate(ask('gemini/m', text))));
    const stored = rows(4, (text) => client.cached(ask('gemini/m', text))?.text);
    assert.deepEqual(stored, ['Paid for', 'Paid for', 'Paid for', undefined]);
  });

  it('is a reply that cannot be stored', async () => {
    const server = await standIn();
    const folder = join(scratchFolder({ file: '' }), 'file', 'cache');
    const { generate } = await clientFor(server.env, { folder });
    const problems = await Promise.all(
      rows(200, (text) => problemOf(generate(ask('gemini/m', text)))),
    );
    assert.deepEqual([...new Set(problems.map(({ code }) => code))], ['store-write']);
    assert.ok(server.requests.length <= 16);
  });

  for (const provider of ['gemini', 'vertex', 'openai']) {
    it(`never repeats the ${provider} key, and stores it nowhere`, async () => {
      const refusal = { status: 401, message: `Incorrect key: ${KEYS[provider]}` };
      const server = await standIn({
        reply: ({ prompt }) => (prompt === 'Hello' ? 'Hi' : refusal),
      });
      const { generate, folder } = await clientFor(server.env);
      await generate(ask(`${provider}/m`));
      assert.match((await problemOf(generate(ask(`${provider}/m`, '?')))).message, /key: \[key\]/);
      const [log] = readdirSync(folder);
      assert.doesNotMatch(readFileSync(join(folder, log), 'utf8'), /test-(key|token)|127\.0/);
    });
  }
});

describe('a failure of one request', () => {
  closeAfterEach();

  for (const [answer, reason] of [
    [{ status: 400, message: "This model's maximum context length is 8192 tokens." }, /^Too long/],
    [{ status: 400, message: 'The input token count (9) exceeds the maximum' }, /^Too long/],
    [
      { status: 413, body: '<h1>Request Entity Too Large</h1>' },
      /413: Request Entity Too Large\.$/,
    ],
    [{ status: 400, code: 'content_filter', message: 'Filtered.' }, /^Blocked/],
    [{ status: 400, message: 'Contents must not be empty.' }, /400: Contents must not be empty/],
  ]) {
    it(`leaves the other rows alone, now and on resuming: ${reason.source}`, async () => {
      const server = await standIn({
        reply: ({ prompt }) => (prompt === 'row 0' ? answer : prompt),
      });
      const folder = scratchFolder();
      for (const calls of [3, 4]) {
        const { generate } = await clientFor(server.env, { folder, pacing: { concurrency: 1 } });
        const [first, ...rest] = await Promise.all(
          rows(3, (text) => generate(ask('openai/m', text))),
        );
        assert.match(first.failure, reason);
        assert.deepEqual(
          rest.map(({ value }) => value.text),
          ['row 1', 'row 2'],
        );
        assert.equal(server.requests.length, calls);
      }
    });
  }

  it('does not take a reply to a prompt that Ollama has cut', async () => {
    const completion = (total_tokens) => ({
      system_fingerprint: 'fp_ollama',
      choices: [{ message: { content: 'Fine' }, finish_reason: 'stop' }],
      usage: { total_tokens },
    });
    const models = [{ name: 'm:latest', context_length: 4096 }];
    const server = await standIn({
      reply: ({ prompt }) => ({ status: 200, body: completion(Number(prompt)) }),
      routes: [{ method: 'GET', path: /^\/ollama\/api\/ps$/, handle: () => ({ models }) }],
    });
    const { generate } = await clientFor(server.env);
    assert.equal((await generate(ask('ollama/m', '4000'))).value.text, 'Fine');
    assert.match((await generate(ask('ollama/m', '4101'))).failure, /4096.*OLLAMA_CONTEXT_LENGTH/);
  });

  it('finds the one text that spoils a batch of embeddings', async () => {
    const embed = (text) =>
      text === 'row 5' ? { status: 400, message: 'Input is too long' } : [1];
    const client = await clientFor((await standIn({ embed })).env);
    const results = await Promise.all(rows(10, (text) => client.embed('openai/m', text)));
    assert.deepEqual(
      results.flatMap(({ failure }, row) => (failure ? row : [])),
      [5],
    );
  });
});

describe('a failure that passes', () => {
  closeAfterEach();

  for (const provider of ['gemini', 'openai']) {
    for (const answer of [
      { fault: 429 },
      { fault: 500 },
      { fault: 'reset' },
      { status: 200, body: '{"cand' },
    ]) {
      it(`is retried: ${JSON.stringify(answer)} from ${provider}`, async () => {
        const answers = [answer, 'Now'];
        const { generate, usage } = await clientFor(
          (await standIn({ reply: () => answers.shift() })).env,
        );
        assert.equal((await generate(ask(`${provider}/m`))).value.text, 'Now');
        assert.equal(usage.calls, 1);
      });
    }
  }

  for (const [model, delay] of [
    ['gemini/m', { retryDelay: 41.5 }],
    ['gemini/m', { retryAfter: 41 }],
    ['openai/m', { headers: { 'retry-after-ms': 41_500 } }],
  ]) {
    it(`shows the wait of ${JSON.stringify(delay)}, and can be cancelled in it`, async () => {
      const server = await standIn({ reply: () => ({ status: 429, ...delay }) });
      const controller = new AbortController();
      const onWait = (wait) => controller.abort({ ...wait, left: wait.until - Date.now() });
      const { generate } = await clientFor(server.env, { signal: controller.signal, onWait });
      const { reason, left } = await generate(ask(model)).catch((wait) => wait);
      assert.match(reason, /answered 429/);
      assert.ok(left > 30_000 && left <= 41_500);
      assert.equal(server.requests.length, 1);
    });
  }
});
