import { problemError, type ProblemError } from '../problem.js';
import type { CallError } from './call-error.js';
import type { Destination } from './destination.js';
import { addressVariable } from './names.js';

/** A call has failed for as long as it may, and so would the calls behind it. */
export class Outage extends Error {
  constructor(readonly failure: CallError) {
    super(failure.message);
  }
}

export function outageProblem({ provider, model }: Destination, { failure }: Outage): ProblemError {
  const problem = (code: string, advice: string) =>
    problemError(code, `${failure.message}. ${advice}`, { subject: provider });
  if (failure.kind === 'unreachable' || failure.kind === 'dropped') {
    const server = provider === 'ollama' ? '"ollama serve" is running' : 'the server is up';
    return problem(
      'unreachable',
      `Check that ${server}, ${addressVariable(provider)} and any proxy.`,
    );
  }
  const advice = 'for longer than retry_timeout allows. Run again later: stored replies are kept.';
  return failure.kind === 'throttled'
    ? problem('quota-spent', `The quota for ${provider}/${model} is spent ${advice}`)
    : problem('provider-down', `${provider}/${model} has failed ${advice}`);
}
