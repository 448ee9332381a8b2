import { messageOf, problemError } from '../problem.js';
import { CallError } from './call-error.js';
import type { Destination } from './destination.js';
import { SIGN_IN } from './google-advice.js';
import { providerFetch } from './provider-fetch.js';
import type { Transport } from './types.js';

/** A fetch for any Google Cloud API that signs each request, and throws as `providerFetch` does. */
export const googleFetch = (destination: Destination, transport: Transport): typeof fetch =>
  providerFetch(destination, transport, googleHeaders(destination, transport));

/** Gives the headers that sign a request, with a token that is renewed as it expires. */
export function googleHeaders(destination: Destination, transport: Transport) {
  const load = async () =>
    (await import('./google-credentials.js')).googleCredentials(destination.project, transport);
  let credentials: ReturnType<typeof load> | undefined;
  return async () => {
    try {
      return Object.fromEntries(await (await (credentials ??= load())).getRequestHeaders());
    } catch (error) {
      throw signInFailure(error);
    }
  };
}

function signInFailure(error: unknown): Error {
  const { cause } = error as Error;
  if (cause instanceof CallError) return cause;
  // The parser's message quotes the file, which holds a secret.
  const reason = error instanceof SyntaxError ? 'the file is not JSON' : messageOf(error);
  const message = `No working Google credentials (${reason.split('. ')[0]}). ${SIGN_IN}`;
  return problemError('missing-credentials', message, { subject: 'vertex' });
}
