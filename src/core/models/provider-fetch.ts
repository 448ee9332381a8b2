import { CallError } from './call-error.js';
import type { Destination } from './destination.js';
import { connectionFailure, httpFailure } from './http-failure.js';
import { isGoogle } from './names.js';
import type { Transport } from './types.js';

/** Local servers are often given a dummy key such as "x", which any message may contain. */
const SHORTEST_SECRET = 7;

export type AuthHeaders = Record<string, string>;

/**
 * The fetch that an SDK is given. It sends these headers and none of the SDK's, which fills its
 * own from the process's environment, and it throws a CallError or a ProblemError on any failure,
 * where an SDK would drop the Retry-After header or the cause.
 */
export function providerFetch(
  destination: Destination,
  transport: Transport,
  authHeaders: () => AuthHeaders | Promise<AuthHeaders>,
): typeof fetch {
  return async (input, { method, body, signal } = {}) => {
    const url = input instanceof Request ? input.url : input.toString();
    const auth = await authHeaders();
    const headers = { 'content-type': 'application/json', 'user-agent': 'evalpad', ...auth };
    let response: Response;
    let text: string;
    try {
      response = await transport.fetch(url, { method, headers, body, signal, redirect: 'manual' });
      // Read here, so that a body that breaks off is understood like any other broken connection.
      text = await response.text();
    } catch (error) {
      throw signal?.aborted ? error : connectionFailure(url, error);
    }
    let { status } = response;
    if (response.ok) {
      const json = parseAnswer(text, url);
      // Answering the SDK from what has been read costs far less than a second Response.
      if (!json.error || isGoogle(destination.provider)) {
        return Object.assign(response, {
          json: () => Promise.resolve(json),
          text: () => Promise.resolve(text),
        });
      }
      // Gateways report a failure behind them with status 200. Google's `error` there is a job's.
      status = Number(json.error.code) >= 400 ? Number(json.error.code) : 502;
    }
    // Some servers quote the key that they refuse.
    const secret = destination.key ?? auth.authorization?.replace('Bearer ', '') ?? '';
    if (secret.length >= SHORTEST_SECRET) text = text.replaceAll(secret, '[key]');
    throw httpFailure(destination, status, response.headers, text);
  };
}

function parseAnswer(text: string, url: string): { error?: { code?: unknown } } {
  try {
    return Object(JSON.parse(text)) as object;
  } catch {
    const said = `${new URL(url).host} answered with something other than JSON`;
    throw /^\s*([{[]|$)/.test(text)
      ? new CallError('transient', said)
      : new CallError('refused', `${said}: check its address`);
  }
}
