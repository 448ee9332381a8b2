import assert from 'node:assert/strict';
import { destinationOf } from '../../src/core/models/destination.js';
import { directTransport } from '../../src/core/models/direct-transport.js';
import { googleFetch } from '../../src/core/models/google-auth.js';
import { ask, clientFor, closeAfterEach, standIn } from './support.js';

const schema = { type: 'object', properties: { score: { enum: [3] } } };

describe('paying for a reply once', () => {
  closeAfterEach();

  it('makes three calls for three samples, then none, with no key', async () => {
    let count = 0;
    const server = await standIn({ reply: () => `Reply ${count++}` });
    const samples = ({ generate }) =>
      Promise.all([0, 1, 2].map((sample) => generate(ask('gemini/m'), { sample })));
    const first = await clientFor(server.env);
    const replies = await samples(first);
    assert.equal(new Set(replies.map(({ value }) => value.text)).size, 3);
    const second = await clientFor({ ...server.env, GEMINI_API_KEY: '' }, { folder: first.folder });
    assert.deepEqual(await samples(second), replies);
    assert.deepEqual([count, second.usage.calls, second.usage.cache_hits], [3, 0, 3]);
  });

  it('misses when anything about the request or its destination changes', async () => {
    const server = await standIn();
    const request = ask('vertex/m', 'Hello', { system: 'Judge.' });
    const { client, generate, folder } = await clientFor(server.env);
    await generate(request);
    for (const change of [
      { model: 'vertex/n' },
      { model: 'gemini/m' },
      { system: 'Judge!' },
      { messages: [{ role: 'user', text: 'Hello.' }] },
      { config: { temperature: 0 } },
      { schema },
      { tools: [{ name: 'book' }] },
    ]) {
      assert.equal(client.cached({ ...request, ...change }), undefined);
    }
    const cachedIn = async (env) =>
      (await clientFor({ ...server.env, ...env }, { folder })).client.cached(request)?.text;
    assert.equal(await cachedIn({}), 'A reply.');
    assert.equal(await cachedIn({ GOOGLE_VERTEX_BASE_URL: `${server.url}/other` }), undefined);
    assert.equal(await cachedIn({ GOOGLE_CLOUD_LOCATION: 'europe-west4' }), undefined);
  });

  it('shares one call among identical requests in flight', async () => {
    const server = await standIn();
    const { generate, usage } = await clientFor(server.env);
    await Promise.all([1, 2, 3].map(() => generate(ask('openai/m'))));
    assert.deepEqual([server.requests.length, usage.calls, usage.cache_hits], [1, 1, 2]);
  });

  it('replaces a stored reply with a fresh one', async () => {
    const replies = ['Old', 'New'];
    const server = await standIn({ reply: () => replies.shift() });
    const { generate, folder } = await clientFor(server.env);
    await generate(ask('openai/m'));
    await generate(ask('openai/m'), { fresh: true });
    const { client } = await clientFor(server.env, { folder });
    assert.equal(client.cached(ask('openai/m')).text, 'New');
  });

  it('sends only what is missing after a cancel', async () => {
    let hangs = true;
    const server = await standIn({
      reply: ({ prompt }) => (prompt === 'c' && hangs ? { fault: 'hang' } : prompt),
    });
    const controller = new AbortController();
    const first = await clientFor(server.env, { signal: controller.signal });
    const [a, b, c] = ['a', 'b', 'c'].map((text) => first.generate(ask('gemini/m', text)));
    await Promise.all([a, b]);
    controller.abort();
    await assert.rejects(c, { name: 'AbortError' });
    hangs = false;
    const { generate, usage } = await clientFor(server.env, { folder: first.folder });
    await Promise.all(['a', 'b', 'c'].map((text) => generate(ask('gemini/m', text))));
    assert.deepEqual([usage.calls, usage.cache_hits], [1, 2]);
  });

  it('holds all models together to a concurrency that is set', async () => {
    const server = await standIn({ latency: 5 });
    const { generate } = await clientFor(server.env, { pacing: { concurrency: 1 } });
    await Promise.all(['gemini/a', 'gemini/b', 'openai/c'].map((model) => generate(ask(model))));
    assert.equal(server.counts.mostInFlight, 1);
  });

  it('retries and stores any other call to Google Cloud', async () => {
    const answers = [{ status: 503 }, { score: 0.5 }];
    const route = {
      method: 'POST',
      path: /:evaluate$/,
      provider: 'vertex',
      handle: () => answers.shift(),
    };
    const { env, url } = await standIn({ routes: [route] });
    const { client, usage } = await clientFor(env);
    const fetch = googleFetch(destinationOf('vertex/comet', env), directTransport(env));
    const send = async (signal) => ({
      value: await (
        await fetch(`${url}/p:evaluate`, { method: 'POST', body: '{}', signal })
      ).json(),
    });
    const call = { model: 'vertex/comet', request: { source: 'Hallo' }, send };
    assert.deepEqual(await client.call(call, { usage }), { value: { score: 0.5 } });
    assert.deepEqual(client.stored(call), { score: 0.5 });
  });
});

describe('schema-bound output', () => {
  closeAfterEach();

  for (const [model, refusal] of [
    ['gemini/gemma', { status: 400, message: 'JSON mode is not enabled for models/gemma' }],
    ['local/m', { status: 500, message: 'response_format is not supported' }],
    ['local/m', { status: 422, message: 'Bad request' }],
  ]) {
    it(`is given up once for "${refusal.message}"`, async () => {
      const server = await standIn({ reply: (request) => (request.schema ? refusal : 'Plain') });
      const { client, generate } = await clientFor(server.env);
      for (const text of ['a', 'b', 'c']) await generate(ask(model, text, { schema }));
      assert.deepEqual(
        server.requests.map((request) => !!request.schema),
        [true, false, false, false],
      );
      assert.equal(client.cached(ask(model, 'a', { schema })).text, 'Plain');
    });
  }

  it('is kept when a row is refused for another reason', async () => {
    const server = await standIn({ reply: ({ prompt }) => (prompt ? '{}' : { status: 400 }) });
    const { generate } = await clientFor(server.env);
    for (const text of ['a', '', 'b']) await generate(ask('openai/m', text, { schema }));
    assert.deepEqual(
      server.requests.map((request) => !!request.schema),
      [true, true, true],
    );
  });
});

describe('generation settings', () => {
  closeAfterEach();

  const config = {
    temperature: 0,
    top_p: 0.5,
    top_k: 4,
    max_output_tokens: 99,
    seed: 7,
    stop_sequences: ['END'],
    presence_penalty: 0.1,
    frequency_penalty: 0.2,
    thinking_config: { thinking_level: 'low' },
  };

  async function bodyOf(model, more) {
    const server = await standIn();
    await (await clientFor(server.env)).generate(ask(model, 'Hello', more));
    return server.requests[0].body;
  }

  it('are sent only when chosen', async () => {
    assert.deepEqual(Object.keys(await bodyOf('openai/m')), ['model', 'messages']);
    assert.deepEqual((await bodyOf('gemini/m')).generationConfig, {});
  });

  it("take Google's names", async () => {
    assert.deepEqual((await bodyOf('gemini/m', { config })).generationConfig, {
      temperature: 0,
      topP: 0.5,
      topK: 4,
      maxOutputTokens: 99,
      seed: 7,
      stopSequences: ['END'],
      presencePenalty: 0.1,
      frequencyPenalty: 0.2,
      thinkingConfig: { thinkingLevel: 'LOW' },
    });
  });

  for (const [provider, limit] of [
    ['openai', 'max_completion_tokens'],
    ['ollama', 'max_tokens'],
  ]) {
    it(`take ${provider}'s names`, async () => {
      assert.deepEqual(await bodyOf(`${provider}/org/m:1b`, { config }), {
        model: 'org/m:1b',
        messages: [{ role: 'user', content: 'Hello' }],
        temperature: 0,
        top_p: 0.5,
        top_k: 4,
        [limit]: 99,
        seed: 7,
        stop: ['END'],
        presence_penalty: 0.1,
        frequency_penalty: 0.2,
        reasoning_effort: 'low',
      });
    });
  }
});
