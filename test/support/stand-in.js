// One loopback server in place of every provider. It speaks their wire formats to the real SDKs,
// and rejects whatever a provider would not expect.
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from './scratch.js';
import { googleRoutes } from './stand-in-google.js';
import { openAiRoutes } from './stand-in-openai.js';
import { expect, KEYS, PROJECT, quotaGate, sampleOf } from './stand-in-parts.js';

export { KEYS, PROJECT };

/**
 * Starts the server. Models: `gemini/ANY`, `vertex/ANY`, `openai/ANY`, `ollama/ANY`, `local/ANY`.
 *
 * - `reply(request)` scripts each generation, and may be async. The request has `provider`, `model`,
 *   `system`, `messages`, `prompt` (their texts, joined), `schema`, `tools`, `body` and `headers`.
 *   It returns the reply's text, or one of:
 *   `{ text, toolCalls: [{ name, arguments }], tokens: { input, output, thinking } }`,
 *   `{ fault: 'reset' | 'hang' | 'blocked' | 'max-tokens' | 'daily-quota' | 429 | 500 }`,
 *   `{ status, message, retryAfter, retryDelay, details, code }` (delays in seconds), or
 *   `{ status, body, headers }` as they stand. By default, the first value that the schema allows.
 * - `embed(text, request)` gives a vector, or a fault as above. By default, counts of letters.
 * - `models`: the names that are listed. If given, any other is answered 404.
 * - `latency`: milliseconds, or a function of the request. `slots`: calls served at once.
 * - `quota`: calls in any one second; the rest get 429 with `Retry-After`.
 * - `routes`: more of `{ method, path: RegExp, provider?, handle({ match, body, headers, url }) }`.
 *   A provider's key is checked for it. `handle` gives the JSON to send, or `{ status, ... }` as
 *   above, and throws on what it does not expect.
 *
 * It gives `url`, `env`, `requests` (generations and embeddings, refused ones too), `counts`, and
 * `close()`, which throws if anything unexpected arrived.
 */
export async function startStandIn(options = {}) {
  const { reply = defaultReply, embed = letterCounts, latency = 0, slots = Infinity } = options;
  const requests = [];
  const unexpected = [];
  const counts = { refused: 0, inFlight: 0, mostInFlight: 0, tokens: 0 };
  const isWithinQuota = quotaGate(options.quota);
  const waiting = [];
  let busy = 0;

  async function serve(request, produce) {
    requests.push(request);
    if (options.models && !options.models.includes(request.model)) {
      return { status: 404, message: `Model ${request.model} is not found.` };
    }
    if (!isWithinQuota()) {
      counts.refused++;
      return { status: 429, retryAfter: 1 };
    }
    const answer = await produce();
    if (answer.status || ['reset', 'hang', 'daily-quota', 429, 500].includes(answer.fault)) {
      return answer;
    }
    if (busy < slots) busy++;
    else await new Promise((resolve) => waiting.push(resolve));
    const delay = typeof latency === 'function' ? latency(request) : latency;
    if (delay > 0) await sleep(delay);
    if (waiting.length > 0) waiting.shift()();
    else busy--;
    return request.format(answer);
  }

  const service = {
    models: options.models ?? ['gemini-3.8-flash'],
    generate: (request) =>
      serve(Object.assign(request, { kind: 'generate', prompt: promptOf(request) }), async () => {
        const answer = await reply(request);
        const tokens = { input: 10, output: 5, thinking: 0, ...answer.tokens };
        return typeof answer === 'string' ? { text: answer, tokens } : { ...answer, tokens };
      }),
    embed: (request) =>
      serve(Object.assign(request, { kind: 'embed' }), async () => {
        const vectors = await Promise.all(request.texts.map((text) => embed(text, request)));
        return vectors.find((vector) => !Array.isArray(vector)) ?? { vectors };
      }),
  };
  const routes = [
    ...(options.routes ?? []),
    ...googleRoutes(service),
    ...openAiRoutes(service),
    {
      method: 'POST',
      path: /^\/token$/,
      handle() {
        counts.tokens++;
        return { access_token: KEYS.vertex, token_type: 'Bearer', expires_in: 3600 };
      },
    },
  ];

  async function answer({ method, url, headers }, bytes) {
    const text = bytes.toString();
    const { pathname } = new URL(url, 'http://stand-in');
    const route = routes.find((each) => each.method === method && each.path.test(pathname));
    expect(route, 'no such route');
    const match = route.path.exec(pathname);
    const provider = route.provider ?? match.groups?.provider;
    if (provider) checkKey(provider, headers);
    const body = text && headers['content-type']?.includes('json') ? JSON.parse(text) : text;
    return route.handle({ provider, match, body, bytes, headers, url });
  }

  const server = createServer(async (request, response) => {
    counts.mostInFlight = Math.max(counts.mostInFlight, ++counts.inFlight);
    response.once('close', () => counts.inFlight--);
    // A client that was cancelled or killed may leave half a request.
    const bytes = await buffer(request).catch(() => undefined);
    if (bytes === undefined) return;
    try {
      send(response, await answer(request, bytes));
    } catch (error) {
      unexpected.push(`${request.method} ${request.url}: ${error.message}`);
      send(response, { status: 400, message: `Stand-in: ${error.message}` });
    }
  });
  server.keepAliveTimeout = 60_000;
  await new Promise((resolve) => server.listen(0, '127.0.0.1', 2048, resolve));
  const url = `http://127.0.0.1:${server.address().port}`;

  return {
    url,
    env: environment(url),
    requests,
    counts,
    async close() {
      server.close();
      server.closeAllConnections();
      expect(unexpected.length === 0, `The stand-in did not expect:\n${unexpected.join('\n')}`);
    },
  };
}

const promptOf = ({ messages }) => messages.map(({ text }) => text).join('\n');

const defaultReply = ({ schema }) => (schema ? JSON.stringify(sampleOf(schema)) : 'A reply.');

const letterCounts = (text) =>
  [...'abcdefghijklmnopqrstuvwxyz'].map((letter) => text.toLowerCase().split(letter).length - 0.99);

function checkKey(provider, headers) {
  const sent = { bearer: headers.authorization, google: headers['x-goog-api-key'] };
  const key = KEYS[provider];
  const due = provider === 'gemini' ? { google: key } : { bearer: key && `Bearer ${key}` };
  expect(sent.bearer === due.bearer && sent.google === due.google, `wrong key for ${provider}`);
}

function send(response, answer) {
  if (answer.fault === 'hang') return;
  if (answer.fault === 'reset') return void response.socket?.resetAndDestroy();
  if (answer.fault === 'daily-quota') {
    const violations = [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }];
    const details = [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations }];
    return send(response, { status: 429, message: 'You exceeded your quota.', details });
  }
  const failure = answer.fault ?? answer.status;
  const status = typeof failure === 'number' ? failure : undefined;
  const { message = 'Try again later.', retryAfter, retryDelay, details = [], code } = answer;
  const retryInfo = {
    '@type': 'type.googleapis.com/google.rpc.RetryInfo',
    retryDelay: `${retryDelay}s`,
  };
  const error = { code: code ?? status, message, details: retryDelay ? [retryInfo] : details };
  const body = status ? (answer.body ?? { error }) : answer;
  response.writeHead(status ?? 200, {
    'content-type': 'application/json',
    ...(retryAfter && { 'retry-after': retryAfter }),
    ...(status && answer.headers),
  });
  response.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
}

/** The credentials are of the one kind whose token comes from an address of our choosing. */
function environment(url) {
  const subject = join(scratchFolder({ subject: 'dummy-subject' }), 'subject');
  const credentials = {
    type: 'external_account',
    audience: '//iam.googleapis.com/locations/global/workforcePools/pool/providers/stand-in',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${url}/token`,
    credential_source: { file: subject },
  };
  const folder = scratchFolder({ 'credentials.json': JSON.stringify(credentials) });
  return {
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: KEYS.gemini,
    GOOGLE_VERTEX_BASE_URL: url,
    GOOGLE_CLOUD_PROJECT: PROJECT,
    GOOGLE_CLOUD_LOCATION: 'global',
    GOOGLE_APPLICATION_CREDENTIALS: join(folder, 'credentials.json'),
    STORAGE_EMULATOR_HOST: url,
    METADATA_SERVER_DETECTION: 'none',
    OPENAI_BASE_URL: `${url}/openai/v1`,
    OPENAI_API_KEY: KEYS.openai,
    OLLAMA_BASE_URL: `${url}/ollama/v1`,
    LOCAL_BASE_URL: `${url}/local/v1`,
  };
}
