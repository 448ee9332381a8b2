import type { CallError } from '../call-error.js';
import type { Pacing } from '../types.js';

const SECOND = 1000;
const DEFAULT_RETRY_TIMEOUT_S = 600;
const SHORTEST_TIMEOUT = 5 * SECOND;
const FIRST_TIMEOUT = 300 * SECOND;
/** Each try after a timeout may take this many times the usual limit, in case the call is just slow. */
const TIMEOUT_FACTORS = [1, 1, 2, 2, 4, 8];
/** More pending calls than this are not just the few that always fail. */
const MANY = 8;
const LONGEST_BACKOFF = 30 * SECOND;
/** How long a server may be out of reach: a moment if it never answered, longer if it may be back. */
const UNREACHABLE_AT_FIRST = SECOND / 2;
const UNREACHABLE_LATER = 10 * SECOND;

export interface Tries {
  firstAt?: number;
  failures: number;
  timeouts: number;
}

/** For one kind of call: how long to wait for an answer, and for how long to try again. */
export class Patience {
  private answers = 0;
  private slowest = 0;
  private answeredAt = -Infinity;
  private silentSince?: number;

  private readonly retryTimeout: number;

  constructor({ retryTimeout = DEFAULT_RETRY_TIMEOUT_S }: Pacing) {
    this.retryTimeout = retryTimeout * SECOND;
  }

  answered(startedAt: number, now: number): void {
    this.answers++;
    this.slowest = Math.max(this.slowest, now - startedAt);
    this.answeredAt = now;
    this.silentSince = undefined;
  }

  get hasAnswers(): boolean {
    return this.answers > 0;
  }

  /** Generous while little is known, and then far beyond the slowest answer so far. */
  timeout({ timeouts }: Tries): number {
    const whileLearning = Math.min(FIRST_TIMEOUT / (this.answers + 1) ** 2, this.retryTimeout);
    return Math.max(SHORTEST_TIMEOUT, 8 * this.slowest, whileLearning) * TIMEOUT_FACTORS[timeouts]!;
  }

  /** Counts the failure, and gives the time until the next try, or undefined to give up. */
  failed(tries: Tries, failure: CallError, now: number): number | undefined {
    const { kind, retryAfterMs } = failure;
    if (kind === 'timeout' && ++tries.timeouts === TIMEOUT_FACTORS.length) return undefined;
    // A connection that fails before any has worked is a wrong address, not a passing fault.
    if (kind === 'unreachable' || (kind === 'dropped' && !this.hasAnswers)) {
      this.silentSince ??= now;
      const isNew = kind === 'unreachable' && !this.hasAnswers;
      if (now - this.silentSince >= (isNew ? UNREACHABLE_AT_FIRST : UNREACHABLE_LATER)) {
        return undefined;
      }
    }
    const backoff = Math.min((SECOND / 4) * 2 ** tries.failures++, LONGEST_BACKOFF);
    const delay = retryAfterMs ?? backoff * (0.5 + Math.random() / 2);
    // Waiting for a turn under a quota is not failing, as long as other calls are getting theirs.
    const since = Math.max(tries.firstAt!, kind === 'throttled' ? this.answeredAt : -Infinity);
    return now + delay - since > this.retryTimeout ? undefined : delay;
  }

  /** Whether a call that was given up on speaks for the others, which would fare no better. */
  isOutage({ firstAt }: Tries, { kind }: CallError, pending: number): boolean {
    if (kind === 'unreachable' || kind === 'throttled' || !this.hasAnswers) return true;
    return pending > MANY && this.answeredAt < firstAt!;
  }
}
