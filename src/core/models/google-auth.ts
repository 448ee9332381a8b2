// Application Default Credentials, for every call to Google Cloud.
import type { GoogleAuth, JWTInput } from 'google-auth-library';
import { messageOf, problemError } from '../problem.js';
import { readText } from '../text-file.js';
import { CallError } from './call-error.js';
import type { Destination } from './destination.js';
import { SIGN_IN } from './google-advice.js';
import { connectionFailure } from './http-failure.js';
import { setting } from './names.js';
import { providerFetch } from './provider-fetch.js';
import type { Transport } from './types.js';

const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const SIGN_IN_TIMEOUT_MS = 15_000;

/** A fetch for Google Cloud that signs each request, and throws as `providerFetch` does. */
export function googleFetch(destination: Destination, transport: Transport): typeof fetch {
  let auth: Promise<GoogleAuth> | undefined;
  return providerFetch(destination, transport, async () => {
    auth ??= loadAuth(destination, transport);
    try {
      return Object.fromEntries(await (await auth).getRequestHeaders());
    } catch (error) {
      throw signInFailure(error);
    }
  });
}

async function loadAuth({ project }: Destination, transport: Transport): Promise<GoogleAuth> {
  const { GoogleAuth } = await import('google-auth-library');
  const fetchImplementation: typeof fetch = async (input, { method, headers, body } = {}) => {
    const url = input instanceof Request ? input.url : input.toString();
    const init = {
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body && (await new Response(body).text()),
      // Every call waits for the same token, so their own timeouts would not end this request.
      signal: AbortSignal.timeout(SIGN_IN_TIMEOUT_MS),
    };
    const response = await transport.fetch(url, init).catch((error: unknown) => {
      throw connectionFailure(url, error);
    });
    if (response.status < 500) return response;
    throw new CallError('transient', `${new URL(url).host} answered ${response.status}`);
  };
  // Retries are the pacer's business.
  const retryConfig = { retry: 0, noResponseRetries: 0 };
  const clientOptions = { transporterOptions: { fetchImplementation, retryConfig } };

  // The library hands these options on neither to the source of impersonated credentials nor to
  // the token exchange of federated ones.
  class RelayedAuth extends GoogleAuth {
    override fromJSON(...[json, options]: Parameters<GoogleAuth['fromJSON']>) {
      const client = super.fromJSON(json, { ...options, ...clientOptions });
      const { stsCredential } = client as { stsCredential?: { transporter: unknown } };
      if (stsCredential) stsCredential.transporter = client.transporter;
      return client;
    }
  }
  const file = setting(transport.env, 'GOOGLE_APPLICATION_CREDENTIALS');
  const credentials = file ? (JSON.parse(await readText(file)) as JWTInput) : undefined;
  return new RelayedAuth({ scopes: SCOPE, projectId: project, credentials, clientOptions });
}

function signInFailure(error: unknown): Error {
  const { cause } = error as Error;
  if (cause instanceof CallError) return cause;
  // The parser's message quotes the file, which holds a secret.
  const reason = error instanceof SyntaxError ? 'the file is not JSON' : messageOf(error);
  const message = `No working Google credentials (${reason.split('. ')[0]}). ${SIGN_IN}`;
  return problemError('missing-credentials', message, { subject: 'vertex' });
}
