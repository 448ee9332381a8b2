// Tells a failure that will pass from one that concerns one request, and from one that dooms a run.
import { problemError, type ProblemError } from '../problem.js';
import { oneLine } from '../short-text.js';
import { CallError } from './call-error.js';
import type { Destination } from './destination.js';
import { vertexAdvice } from './google-advice.js';
import { addressVariable, keyVariable } from './names.js';

const UNREACHABLE =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|ERR_SSL|ERR_TLS|EPROTO|proxy|bad port|ERR_(CONNECTION_REFUSED|NAME_NOT_RESOLVED|INTERNET_DISCONNECTED)/i;
const TOO_LONG =
  /context.(length|size|window)|maximum context|too many tokens|token count.*exceeds|(prompt|input|string).{0,30}too (long|large)/i;
const FILTERED = /content_filter|content_policy|invalid_prompt/;
const SPENT = /PerDay|per.day|insufficient_quota/i;
const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)|invalid_api_key/i;
const UNKNOWN_MODEL = /model_not_found|unexpected model name|(invalid|unknown) model/i;
const MESSAGE_LENGTH = 400;

/** A request that got no HTTP answer. */
export function connectionFailure(url: string, error: unknown): CallError {
  const causes = [];
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    const { message, code } = cause as NodeJS.ErrnoException;
    causes.push(
      typeof code === 'string' && !message.includes(code) ? `${message} ${code}` : message,
    );
  }
  const cause = causes
    .filter((text) => text !== 'fetch failed')
    .join(': ')
    .trim();
  const { host } = new URL(url);
  return UNREACHABLE.test(cause)
    ? new CallError('unreachable', `Cannot reach ${host} (${cause})`)
    : new CallError('dropped', `The connection to ${host} failed (${cause || 'no cause given'})`);
}

export function httpFailure(
  destination: Destination,
  status: number,
  headers: Headers,
  body: string,
): CallError | ProblemError {
  const { provider, model, address } = destination;
  const said = `${new URL(address).host} answered ${status}${serverMessage(body)}`;
  const doomed = (code: string, advice: string) =>
    problemError(code, `${said}. ${advice}`, { subject: provider });
  const variable = addressVariable(provider);

  if (status < 400) {
    return doomed(
      'redirected',
      `A key never follows a redirect: set ${variable} to the final address.`,
    );
  }
  if (status === 402 || (status === 429 && SPENT.test(body))) {
    const advice = 'Run again when it renews, or after raising it: stored replies are kept.';
    return doomed('quota-spent', `The quota for ${provider}/${model} is spent. ${advice}`);
  }
  if (status === 429) {
    // OpenAI answers so when one request alone is larger than the quota for a minute.
    if (/Request too large/.test(body)) return new CallError('alone', said);
    return new CallError('throttled', said, retryDelay(headers, body));
  }
  if (status === 413 || TOO_LONG.test(body)) {
    return new CallError('alone', `Too long for the model: ${said}`);
  }
  if (FILTERED.test(body)) return new CallError('alone', `Blocked by a content filter: ${said}`);
  if (status === 407) return doomed('unreachable', 'Check the user and password of your proxy.');
  if (provider === 'vertex' && (status === 401 || status === 403)) {
    return doomed(...vertexAdvice(destination, status, body));
  }
  if (status === 401 || BAD_KEY.test(body)) {
    return destination.key
      ? doomed('bad-key', `The API key was refused. Check ${keyVariable(provider)}.`)
      : doomed('missing-key', `It needs an API key. Set ${keyVariable(provider)}.`);
  }
  if (status === 403) {
    return doomed('no-permission', `Check that ${keyVariable(provider)} may use this model.`);
  }
  if (status === 404 || status === 405 || UNKNOWN_MODEL.test(body)) {
    return doomed('unknown-model', notFoundAdvice(destination));
  }
  if (status === 408 || status === 409 || status === 499 || (status >= 500 && status !== 501)) {
    return new CallError('transient', said, retryDelay(headers, body));
  }
  return new CallError('refused', said);
}

function notFoundAdvice({ provider, model, location }: Destination): string {
  const check = `Check the name ${provider}/${model}`;
  if (provider === 'ollama') return `${check}, or fetch the model with: ollama pull ${model}`;
  if (provider === 'vertex') return `${check}, and that the location "${location}" serves it.`;
  if (provider === 'gemini') return `${check}: the model may have been retired.`;
  return `${check}, and ${addressVariable(provider)}, which usually ends in /v1.`;
}

export function serverMessage(body: string): string {
  let message: unknown = body;
  try {
    const { error, ...rest } = JSON.parse(body) as Record<string, unknown>;
    message = (error as Error | undefined)?.message ?? error ?? rest.message ?? rest.detail;
  } catch {
    // A gateway's page is reduced to its words.
    message = body.replace(/<[^<>]*>/g, ' ');
  }
  const text = oneLine(typeof message === 'string' ? message : body).trim();
  return text && `: ${text.slice(0, MESSAGE_LENGTH).replace(/\.$/, '')}`;
}

function retryDelay(headers: Headers, body: string): number | undefined {
  const header = headers.get('retry-after') ?? '';
  const delays = [
    parseFloat(headers.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
    Number(/"retryDelay"\s*:\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  return delays.find((delay) => delay > 0);
}
