import type { Transport } from './types.js';

/** Reaches providers from this process, through the proxy that the environment names, if any. */
export function directTransport(env: Transport['env']): Transport {
  let loading: Promise<typeof fetch> | undefined;
  const load = async () => (await import('./direct-fetch.js')).directFetch(env);
  return { env, fetch: async (url, init) => (await (loading ??= load()))(url, init) };
}
