// Google Cloud's REST APIs, signed with Application Default Credentials.
import { CallError } from '../models/call-error.js';
import { providerDestination, requireSetUp, type Destination } from '../models/destination.js';
import { googleHeaders } from '../models/google-auth.js';
import { connectionFailure, httpFailure, serverMessage } from '../models/http-failure.js';
import { Outage } from '../models/outage.js';
import { Pacer } from '../models/pacing/pacer.js';
import { Patience } from '../models/pacing/patience.js';
import type { Transport } from '../models/types.js';
import { problemError } from '../problem.js';
import type { RunContext } from '../run/context.js';

const PACING = { retryTimeout: 120 };

export interface CloudRequest {
  url: string;
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH';
  headers?: Record<string, string>;
  json?: object;
  bytes?: Uint8Array<ArrayBuffer>;
  /** Statuses beyond 2xx that the caller will deal with. */
  accept?: number[];
  /** It starts something that is billed, so it is sent again only if it was surely not taken. */
  once?: boolean;
}

export interface CloudReply {
  status: number;
  headers: Headers;
  body: Buffer;
}

export function jsonOf<Reply>({ body }: CloudReply): Reply {
  try {
    return JSON.parse(body.toString()) as Reply;
  } catch {
    const message = 'Google Cloud answered with something other than JSON. Check any proxy.';
    throw problemError('bad-address', message, { subject: 'vertex' });
  }
}

/** One project in one location. Its address comes from the environment alone. */
export class GoogleCloud {
  readonly destination: Destination;
  /** `projects/P/locations/L`. */
  readonly parent: string;
  private sign;

  /** Given a resource's name, it is that resource's project and location. */
  constructor(
    readonly transport: Transport,
    resource = '',
  ) {
    this.destination = providerDestination('vertex', transport.env, resource);
    requireSetUp(this.destination, transport);
    this.parent = `projects/${this.destination.project}/locations/${this.destination.location}`;
    this.sign = googleHeaders(this.destination, transport);
  }

  /** One attempt. It throws a CallError or a ProblemError, as a call to a model does. */
  async attempt(request: CloudRequest, signal: AbortSignal): Promise<CloudReply> {
    const { sign, destination } = this;
    let reply = await this.exchange(request, signal);
    // A token can be revoked, or expire early by this machine's clock.
    if (reply.status === 401) {
      if (this.sign === sign) this.sign = googleHeaders(destination, this.transport);
      reply = await this.exchange(request, signal);
    }
    const { status, headers, body } = reply;
    if (status < 300 || request.accept?.includes(status)) return reply;
    if (status !== 404) {
      throw httpFailure({ ...destination, address: request.url }, status, headers, body.toString());
    }
    const said = `Vertex AI answered 404${serverMessage(body.toString())}`;
    const advice = `Check GOOGLE_CLOUD_PROJECT, and that the location "${destination.location}" has this service. GOOGLE_CLOUD_LOCATION names another, such as us-central1.`;
    throw problemError('not-found', `${said}. ${advice}`);
  }

  private async exchange(request: CloudRequest, signal: AbortSignal): Promise<CloudReply> {
    const { url, json, bytes, method = json ? 'POST' : 'GET' } = request;
    const headers = {
      'user-agent': 'evalpad',
      ...(json && { 'content-type': 'application/json' }),
      ...request.headers,
      ...(await this.sign()),
    };
    const body = json ? JSON.stringify(json) : bytes;
    try {
      const init = { method, headers, body, signal, redirect: 'manual' } as const;
      const response = await this.transport.fetch(url, init);
      const { status } = response;
      return { status, headers: response.headers, body: Buffer.from(await response.arrayBuffer()) };
    } catch (error) {
      throw signal.aborted ? error : connectionFailure(url, error);
    }
  }
}

/** Requests outside a run: retried for a while, and failing only with a ProblemError. */
export class CloudClient extends GoogleCloud {
  private readonly pacer: Pacer;

  constructor({ transport, signal, workspace }: RunContext, resource?: string) {
    if (!workspace.trusted) {
      throw problemError('untrusted', 'Trust this workspace to use Vertex AI.');
    }
    super(transport, resource);
    this.pacer = new Pacer({ pacing: PACING, signal });
  }

  async send(request: CloudRequest): Promise<CloudReply> {
    let mayBeTaken = false;
    const attempt = async (signal: AbortSignal) => {
      if (mayBeTaken) {
        const message = 'Vertex AI did not say whether it started the job.';
        const advice = 'Look in the Google Cloud console before you try again.';
        throw problemError('unconfirmed', `${message} ${advice}`);
      }
      mayBeTaken = request.once ?? false;
      return this.attempt(request, signal).catch((error: unknown) => {
        const kind = error instanceof CallError && error.kind;
        if (kind === 'throttled' || kind === 'unreachable') mayBeTaken = false;
        throw error;
      });
    };
    return this.pacer.run(attempt, new Patience(PACING)).catch((error: unknown) => {
      if (!(error instanceof Outage || error instanceof CallError)) throw error;
      const code = error instanceof Outage ? 'unreachable' : 'refused-request';
      throw problemError(code, `${error.message}.`);
    });
  }

  /** Vertex AI itself. The path starts with the API's version. */
  vertex(path: string, request: Omit<CloudRequest, 'url'> = {}): Promise<CloudReply> {
    return this.send({ url: `${this.destination.address}/${path}`, ...request });
  }
}

/** Work that Google does in the background. */
export interface Operation<Response = unknown> {
  name: string;
  done?: boolean;
  error?: { message?: string };
  response?: Response;
}
