import { GoogleAuth, type JWTInput } from 'google-auth-library';
import { readText } from '../text-file.js';
import { CallError } from './call-error.js';
import { connectionFailure } from './http-failure.js';
import { setting } from './names.js';
import type { Transport } from './types.js';

const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const SIGN_IN_TIMEOUT_MS = 15_000;

/** Application Default Credentials, whose tokens are fetched through the transport. */
export async function googleCredentials(
  projectId: string | undefined,
  transport: Transport,
): Promise<GoogleAuth> {
  // Retries are the pacer's business, and proxies the transport's.
  const transporterOptions = {
    fetchImplementation: tokenFetch(transport),
    retryConfig: { retry: 0, noResponseRetries: 0 },
    noProxy: [/./],
  };
  const clientOptions = { transporterOptions };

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
  return new RelayedAuth({ scopes: SCOPE, projectId, credentials, clientOptions });
}

function tokenFetch(transport: Transport): typeof fetch {
  return async (input, { method, headers, body } = {}) => {
    const url = input instanceof Request ? input.url : input.toString();
    const init: RequestInit = {
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body && (await new Response(body).text()),
      redirect: 'manual',
      // Every call waits for the same token, so their own timeouts would not end this request.
      signal: AbortSignal.timeout(SIGN_IN_TIMEOUT_MS),
    };
    const response = await transport.fetch(url, init).catch((error: unknown) => {
      throw connectionFailure(url, error);
    });
    if (response.status < 500) return response;
    throw new CallError('transient', `${new URL(url).host} answered ${response.status}`);
  };
}
