import type { Host } from '../../engine/host.js';

/** The editor patches this process's fetch to follow its proxy and certificate settings. */
export const relayFetch: Host['fetch'] = async ({ url, ...request }, signal) => {
  const response = await fetch(url, { ...request, signal });
  const { status, statusText, headers } = response;
  const body = new Uint8Array(await response.arrayBuffer());
  return { status, statusText, headers: [...headers], body };
};
