const SECOND = 1000;
/** Calls are spaced a little under the quota, as they do not arrive exactly as they leave. */
const MARGIN = 0.97;
/** A first figure may count a burst allowance, or two of the server's seconds. */
const FIRST_CORRECTION = 0.8;
const FIRST_TRUST = 1.5 * SECOND;
const CONFIRMED_TRUST = 60 * SECOND;
/** A test starts gently, to stop close to the quota, and has doubled the rate after this long. */
const DOUBLING_TIME = 4 * SECOND;
const MOST_DOUBLINGS = 4;
const MOST_SURPRISES = 4;

/**
 * The calls a second that a server took before it refused. The figure is trusted for a while, and
 * then tested by going faster: a refusal confirms it, and with none it is forgotten.
 */
export class Quota {
  private limit = Infinity;
  private trustedUntil = Infinity;
  private isConfirmed = false;
  /** Seconds in which calls were refused although they kept to the limit. */
  private surprises = 0;
  private surprisedAt = -Infinity;

  rate(now: number): number {
    const doublings = (Math.max(0, now - this.trustedUntil) / DOUBLING_TIME) ** 2;
    if (doublings > MOST_DOUBLINGS) this.forget();
    return this.limit * MARGIN * 2 ** doublings;
  }

  get isKnown(): boolean {
    return this.limit < Infinity;
  }

  /** The server refused at that time, having taken so many calls in the second before. */
  refused(refusedAt: number, taken: number, now: number): void {
    if (!this.isKnown) return this.trust(taken, false, now);
    // Refusals that slowing down does not stop are not this quota's, and must not wear it down.
    if (taken < 0.7 * this.limit || this.surprises === MOST_SURPRISES) return this.forget();
    if (refusedAt > this.trustedUntil + SECOND) {
      this.surprises = 0;
      return this.trust(Math.max(taken, this.limit), true, now);
    }
    if (refusedAt - this.surprisedAt < SECOND) {
      this.limit = Math.min(taken, this.limit);
      return;
    }
    this.surprises++;
    this.surprisedAt = refusedAt;
    if (this.isConfirmed) this.limit = Math.min(taken, this.limit * MARGIN);
    else this.trust(taken * FIRST_CORRECTION, false, now);
  }

  forget(): void {
    this.limit = this.trustedUntil = Infinity;
    this.surprises = 0;
  }

  private trust(limit: number, isConfirmed: boolean, now: number): void {
    this.limit = limit;
    this.isConfirmed = isConfirmed;
    this.trustedUntil = now + (isConfirmed ? CONFIRMED_TRUST : FIRST_TRUST);
  }
}
