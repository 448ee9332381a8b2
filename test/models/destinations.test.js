import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { destinationOf } from '../../src/core/models/destination.js';
import { directTransport } from '../../src/core/models/direct-transport.js';
import { listModels } from '../../src/core/models/listing.js';
import { defaultJudge, parseModel } from '../../src/core/models/names.js';
import { scratchFolder } from '../support/scratch.js';
import { KEYS, startStandIn } from '../support/stand-in.js';
import { ask, clientFor, closeAfterEach, closedLater, problemOf, standIn } from './support.js';

describe('model names and addresses', () => {
  closeAfterEach();

  it('splits a name at its first slash, and takes no address for one', () => {
    assert.deepEqual(parseModel('vLLM/org/m:1b'), { provider: 'vllm', model: 'org/m:1b' });
    for (const name of ['gpt-4o', 'openai/', '/m', 'http://127.0.0.1/v1', 'open ai/m']) {
      assert.equal(parseModel(name), undefined);
    }
  });

  it('chooses the judge that is named, else Gemini if there is a key', () => {
    assert.equal(defaultJudge({ EVALPAD_JUDGE: 'ollama/m', GEMINI_API_KEY: 'k' }), 'ollama/m');
    assert.match(defaultJudge({ GOOGLE_API_KEY: 'k' }), /^gemini\/.*flash$/);
    assert.equal(defaultJudge({ GEMINI_API_KEY: ' ', OPENAI_API_KEY: 'k' }), undefined);
  });

  for (const [model, env, address] of [
    ['gemini/m', {}, 'https://generativelanguage.googleapis.com'],
    ['vertex/m', {}, 'https://aiplatform.googleapis.com'],
    ['vertex/m', { GOOGLE_CLOUD_LOCATION: 'eu' }, 'https://aiplatform.eu.rep.googleapis.com'],
    [
      'vertex/projects/1/locations/us-west1/endpoints/2',
      {},
      'https://us-west1-aiplatform.googleapis.com',
    ],
    ['ollama/m', { OLLAMA_BASE_URL: 'http://127.0.0.1:9/' }, 'http://127.0.0.1:9/v1'],
    ['lm-studio/m', { LM_STUDIO_BASE_URL: 'http://127.0.0.1:9/v1' }, 'http://127.0.0.1:9/v1'],
  ]) {
    it(`finds ${model} at ${address}`, () =>
      assert.equal(destinationOf(model, env).address, address));
  }

  for (const [model, env, code] of [
    ['gemini/m', { OPENAI_API_KEY: 'secret' }, 'missing-key'],
    ['openai/m', { GEMINI_API_KEY: 'secret' }, 'missing-key'],
    ['gemini/m', { GEMINI_API_KEY: 'secret\nmore' }, 'bad-key'],
    ['constructor/m', {}, 'missing-address'],
    ['x/m', { X_BASE_URL: 'localhost:8080' }, 'bad-address'],
    ['x/m', { X_BASE_URL: 'http://me:secret@127.0.0.1/v1' }, 'bad-address'],
    ['vertex/m', {}, 'missing-project'],
    ['vertex/projects/p/locations/127.0.0.1#/endpoints/1', {}, 'bad-address'],
    ['vscode/m', {}, 'editor-only'],
    ['gpt-4o', {}, 'bad-model'],
  ]) {
    it(`says ${code} for ${model} with ${Object.keys(env)}`, async () => {
      const problem = await problemOf((await clientFor(env)).client.ready(model));
      assert.equal(problem.code, code);
      assert.doesNotMatch(problem.message, /secret/);
    });
  }

  it('reaches Azure with its key header and its API version', async () => {
    const server = await standIn();
    const AZURE_BASE_URL = `${server.url}/azure/v1?api-version=preview`;
    await (await clientFor({ AZURE_BASE_URL, AZURE_API_KEY: KEYS.azure })).generate(ask('azure/m'));
    const [{ url, headers }] = server.requests;
    assert.equal(url, '/azure/v1/chat/completions?api-version=preview');
    assert.equal(headers['api-key'], KEYS.azure);
  });

  it('lists the models that generate text, and says why a provider has none', async () => {
    const server = await standIn({ models: ['gemini-a', 'text-embedding-b'] });
    const env = {
      ...server.env,
      OPENAI_BASE_URL: '',
      OPENAI_API_KEY: '',
      SITE_BASE_URL: server.url,
    };
    const editorModels = { list: async () => ['copilot/c'] };
    const listed = await listModels({ ...directTransport(env), editorModels });
    assert.deepEqual(
      listed.flatMap(({ models, problem }) => problem?.code ?? models),
      [
        'gemini/gemini-a',
        'vertex/gemini-a',
        'missing-key',
        'ollama/gemini-a',
        'vscode/copilot/c',
        'local/gemini-a',
      ],
    );
  });
});

describe('keys', () => {
  closeAfterEach();

  it("never come from the process's own environment", async () => {
    const stray = {
      OPENAI_API_KEY: 'stray',
      OPENAI_ORG_ID: 'stray',
      OPENAI_CUSTOM_HEADERS: 'x-secret: stray',
      GOOGLE_API_KEY: 'stray',
    };
    Object.assign(process.env, stray);
    closedLater({ close: () => Object.keys(stray).forEach((name) => delete process.env[name]) });
    const server = await standIn();
    const { generate } = await clientFor(server.env);
    for (const provider of ['local', 'vertex', 'gemini']) await generate(ask(`${provider}/m`));
    assert.doesNotMatch(JSON.stringify(server.requests.map(({ headers }) => headers)), /stray/);
  });

  it('do not follow a redirect', async () => {
    const other = await standIn();
    const location = `${other.url}/v1beta/models/m:generateContent`;
    const server = await standIn({ reply: () => ({ status: 307, headers: { location } }) });
    // Node's own fetch would follow it, as the editor's does.
    const { generate } = await clientFor(server.env, { transport: { fetch } });
    assert.equal((await problemOf(generate(ask('gemini/m')))).code, 'redirected');
    assert.equal(other.counts.mostInFlight, 0);
  });
});

describe('Vertex AI', () => {
  closeAfterEach();

  const withCredentials = (env, text) => ({
    ...env,
    GOOGLE_APPLICATION_CREDENTIALS: join(scratchFolder({ 'key.json': text }), 'key.json'),
  });

  it('calls a tuned endpoint in its own project, signing in once', async () => {
    const server = await standIn();
    const endpoint = 'projects/123/locations/us-central1/endpoints/456';
    const { generate } = await clientFor({ ...server.env, GOOGLE_CLOUD_PROJECT: '' });
    await Promise.all(['a', 'b'].map((text) => generate(ask(`vertex/${endpoint}`, text))));
    assert.equal(server.requests[0].url, `/v1beta1/${endpoint}:generateContent`);
    assert.equal(server.counts.tokens, 1);
  });

  for (const [model, requests] of [
    ['vertex/gemini-embedding-001', 2],
    ['vertex/gemini-embedding-2', 2],
    ['gemini/gemini-embedding-2', 1],
  ]) {
    it(`keeps texts apart for ${model}`, async () => {
      const server = await standIn({ embed: (text) => [text.length] });
      const { embed } = await clientFor(server.env);
      const results = await Promise.all(['a', 'bb'].map((text) => embed(model, text)));
      assert.deepEqual(results, [{ value: [1] }, { value: [2] }]);
      assert.equal(server.requests.length, requests);
    });
  }

  const user = { type: 'authorized_user', client_id: 'a', client_secret: 'b', refresh_token: 'c' };
  const serviceAccount = () => ({
    type: 'service_account',
    client_email: 'dummy@example.invalid',
    private_key: generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
      type: 'pkcs8',
      format: 'pem',
    }),
  });

  for (const [kind, credentials] of [
    ['a user', () => user],
    ['a service account', serviceAccount],
  ]) {
    it(`signs ${kind} in through the transport`, async () => {
      const server = await standIn();
      const env = withCredentials(server.env, JSON.stringify(credentials()));
      const relay = (url, init) => fetch(server.url + new URL(url).pathname, init);
      const { generate } = await clientFor(env, { transport: { fetch: relay } });
      assert.equal((await generate(ask('vertex/m'))).value.text, 'A reply.');
      assert.equal(server.counts.tokens, 1);
    });
  }

  it('says how to sign in when the credentials are refused or unreadable', async () => {
    const handle = () => ({ status: 400, body: { error: 'invalid_grant' } });
    const { env } = await standIn({ routes: [{ method: 'POST', path: /^\/token$/, handle }] });
    const absent = { ...env, GOOGLE_APPLICATION_CREDENTIALS: join(scratchFolder(), 'absent.json') };
    for (const each of [env, absent, withCredentials(env, '{"type": secret')]) {
      const { code, message } = await problemOf((await clientFor(each)).generate(ask('vertex/m')));
      assert.equal(code, 'missing-credentials');
      assert.match(message, /gcloud auth application-default login/);
      assert.doesNotMatch(message, /secret/);
    }
  });
});

describe("the editor's models", () => {
  closeAfterEach();

  const clientWith = (...replies) =>
    clientFor({}, { transport: { editorModels: { generate: async () => replies.shift() } } });

  it('need no key, and are retried when the editor holds them back', async () => {
    const tokens = { input: 3, output: 1, thinking: 0 };
    const blocked = { error: 'blocked', message: 'Over quota' };
    const { generate, usage } = await clientWith(blocked, { text: 'Hi', tokens });
    assert.equal((await generate(ask('vscode/m'))).value.text, 'Hi');
    assert.equal(usage.input_tokens, 3);
  });

  for (const [error, code] of [
    ['not-found', 'unknown-model'],
    ['no-permission', 'no-permission'],
  ]) {
    it(`stop the run on ${error}`, async () => {
      const { generate } = await clientWith({ error, message: 'No' });
      assert.equal((await problemOf(generate(ask('vscode/m')))).code, code);
    });
  }
});

describe('proxies', () => {
  closeAfterEach();

  /** It forwards plain requests to the stand-in, and refuses tunnels. */
  async function proxyTo({ url }) {
    const seen = [];
    const server = createServer((incoming, response) => {
      seen.push(incoming.url);
      const { method, headers } = incoming;
      const forward = request(url + new URL(incoming.url).pathname, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(forward);
    }).on('connect', (incoming, socket) => {
      seen.push(`CONNECT ${incoming.url}`);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    closedLater({ close: () => server.close().closeAllConnections() });
    return { seen, address: `127.0.0.1:${server.address().port}` };
  }

  it('carry every request, signing in included, unless NO_PROXY names the host', async () => {
    const server = await standIn();
    const { seen, address } = await proxyTo(server);
    for (const no_proxy of ['', 'localhost, 127.0.0.1']) {
      const { generate } = await clientFor({ ...server.env, HTTP_PROXY: address, no_proxy });
      await generate(ask('vertex/m'));
    }
    assert.equal(server.requests.length, 2);
    assert.deepEqual(
      seen.map((url) => /\w+$/.exec(url)[0]),
      ['token', 'generateContent'],
    );
  });

  it('are asked for a tunnel to an https address, and a refusal names host and cause', async () => {
    const server = await standIn();
    const { seen, address } = await proxyTo(server);
    const { host } = new URL(server.url);
    const env = { X_BASE_URL: `https://${host}/v1`, HTTPS_PROXY: `http://me:secret@${address}` };
    const { message } = await problemOf((await clientFor(env)).generate(ask('x/m')));
    assert.equal(seen[0], `CONNECT ${host}`);
    assert.ok(message.startsWith(`Cannot reach ${host} (Proxy response (403)`), message);
    assert.doesNotMatch(message, /secret/);
  });
});

describe('the stand-in', () => {
  for (const [what, path, init] of [
    ['route', '/v2/anything', {}],
    ['key', '/local/v1/models', { headers: { authorization: `Bearer ${KEYS.openai}` } }],
    [
      'field',
      '/local/v1/chat/completions',
      { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"n":2}' },
    ],
  ]) {
    it(`rejects an unexpected ${what}, and fails on closing`, async () => {
      const server = await startStandIn();
      assert.equal((await fetch(server.url + path, init)).status, 400);
      await assert.rejects(server.close(), new RegExp(what));
    });
  }
});
