import { setting } from './names.js';
import type { Transport } from './types.js';

/** Reaches providers from this process, through the proxy that the environment names, if any. */
export function directTransport(env: Transport['env']): Transport {
  let loading: Promise<typeof fetch> | undefined;
  return { env, fetch: async (url, init) => (await (loading ??= loadFetch(env)))(url, init) };
}

async function loadFetch(env: Transport['env']): Promise<typeof fetch> {
  const read = (name: string) => setting(env, name.toLowerCase()) ?? setting(env, name) ?? '';
  const httpProxy = read('HTTP_PROXY');
  const httpsProxy = read('HTTPS_PROXY');
  if (!httpProxy && !httpsProxy) return fetch;
  const undici = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    noProxy: read('NO_PROXY'),
  });
  return (url, init) => fetch(url, { ...init, dispatcher } as RequestInit);
}
