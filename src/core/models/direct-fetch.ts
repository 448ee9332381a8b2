import { EnvHttpProxyAgent, request, type Dispatcher } from 'undici';
import { setting } from './names.js';
import type { Transport } from './types.js';

const CONNECT_TIMEOUT_MS = 8000;

/**
 * As much of fetch as providers need: text in, a whole body out, and no redirects. Node's own fetch
 * ignores proxies, gives up on a slow model after five minutes, and takes more CPU for each call.
 */
export function directFetch(env: Transport['env']): typeof fetch {
  const dispatcher = proxyAwareAgent(env);
  return async (url, init = {}) => {
    const { statusCode, headers, body } = await request(url as string, {
      dispatcher,
      method: init.method as Dispatcher.HttpMethod,
      headers: init.headers as Record<string, string>,
      body: init.body as string,
      signal: init.signal,
    });
    const bytes = await body.arrayBuffer();
    return new Response(bytes.byteLength > 0 ? bytes : null, {
      status: statusCode,
      headers: headers as Record<string, string>,
    });
  };
}

function proxyAwareAgent(env: Transport['env']): Dispatcher {
  const read = (name: string) => setting(env, name.toLowerCase()) ?? setting(env, name) ?? '';
  const proxy = (name: string) => {
    const address = read(name).replace(/^(?!$|\w+:\/\/)/, 'http://');
    if (!address || (/^https?:/i.test(address) && URL.canParse(address))) return address;
    throw new Error(`${name} is not an http:// or https:// proxy`);
  };
  const options = {
    httpProxy: proxy('HTTP_PROXY'),
    httpsProxy: proxy('HTTPS_PROXY'),
    noProxy: read('NO_PROXY'),
    proxyTunnel: false,
    connect: { timeout: CONNECT_TIMEOUT_MS },
    // The pacer times calls out.
    headersTimeout: 0,
    bodyTimeout: 0,
  };
  // The last undici for Node 20 prints that this agent is experimental, which would puzzle users.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => {};
  try {
    return new EnvHttpProxyAgent(options);
  } finally {
    process.emitWarning = emitWarning;
  }
}
