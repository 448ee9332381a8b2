import type { CallError } from '../call-error.js';

const SECOND = 1000;
const LONGEST_PAUSE = 15 * SECOND;
/** Calls are spaced a little under a known quota, as they do not arrive exactly as they leave. */
const MARGIN = 0.97;
/** This many neighbouring calls do not fail by chance. */
const REFUSED_IN_A_ROW = 3;
const FAILED_IN_A_ROW = 8;
const REMEMBERED = 2048;

export interface Start {
  at: number;
  failure?: CallError;
}

/** When the next call may start: after any pause, and spaced to fit `qps` or a learned quota. */
export class Throttle {
  pausedUntil = -Infinity;
  /** The server has turned everything down lately, so one call at a time tries it. */
  probing = false;
  private starts: Start[] = [];
  private nextAt = -Infinity;
  private pauses = 0;
  /** The refusal that began the present pause. */
  private refusal?: Start;
  /** Calls a second that the server took before it refused, trusted for a while and then tested. */
  private quota?: { rate: number; trustedUntil: number };
  private trust = SECOND;

  constructor(
    private readonly qps: number,
    private readonly onOverload: () => void,
  ) {}

  readyAt(now: number): number {
    if (this.refusal && now >= this.pausedUntil) this.learn(this.refusal, now);
    return Math.max(this.pausedUntil, this.nextAt);
  }

  start(now: number): Start {
    const gap = SECOND / Math.min(this.qps, this.quotaRate(now));
    // A timer that is a little late does not push back every call after it.
    this.nextAt = Math.max(this.nextAt, now - Math.min(gap / 4 + 2, 10)) + gap;
    if (this.starts.length > 2 * REMEMBERED) this.starts.splice(0, REMEMBERED);
    const start = { at: now };
    this.starts.push(start);
    return start;
  }

  answered(start: Start): void {
    if (start.at < this.pausedUntil) return;
    this.pauses = 0;
    this.probing = false;
  }

  failed(start: Start, failure: CallError, now: number): void {
    start.failure = failure;
    const throttled = failure.kind === 'throttled';
    const isNews = start.at >= this.pausedUntil;
    let pause = failure.retryAfterMs;
    if (isNews) {
      const streak = this.streak(start, throttled);
      const isPersistent = streak >= (throttled ? REFUSED_IN_A_ROW : FAILED_IN_A_ROW);
      if (isPersistent || this.probing) {
        pause ??= Math.min(SECOND * 2 ** this.pauses, LONGEST_PAUSE);
        this.probing = this.pauses++ > 0;
      }
      if (throttled && this.quota) pause ??= 0;
      if (throttled && pause !== undefined) this.refusal = start;
    }
    if (pause !== undefined) this.pausedUntil = Math.max(this.pausedUntil, now + pause);
  }

  /** Counted in the order of starting, since failures come back sooner than replies. */
  private streak(start: Start, throttled: boolean): number {
    const failed = (index: number) => {
      const kind = this.starts[index]?.failure?.kind;
      return throttled ? kind === 'throttled' : kind !== undefined;
    };
    let first = this.starts.lastIndexOf(start);
    let last = first;
    while (failed(first - 1)) first--;
    while (failed(last + 1)) last++;
    return last - first + 1;
  }

  private quotaRate(now: number): number {
    if (!this.quota) return Infinity;
    const { rate, trustedUntil } = this.quota;
    const doublings = Math.max(0, now - trustedUntil) / (2 * SECOND);
    if (doublings > 4) this.quota = undefined;
    return rate * MARGIN * 2 ** doublings;
  }

  /** Runs when a pause ends, by which time every refusal of the same moment is in. */
  private learn(refusal: Start, now: number): void {
    const isTaken = (start: Start) => start.failure?.kind !== 'throttled';
    const later = this.starts.slice(this.starts.lastIndexOf(refusal));
    const takenLater = later.filter(isTaken).length;
    const refused = later.length - takenLater;
    const rate = this.starts.filter(
      (each) => each.at > refusal.at - SECOND && isTaken(each),
    ).length;
    const isChance = takenLater > refused + 1;
    if (!isChance && refused >= REFUSED_IN_A_ROW) this.onOverload();

    // A long pause means a quota by the minute, which a burst and a wait use up as well as spacing.
    const isBySecond = now - refusal.at < 5 * SECOND && rate > 0;
    const known = this.quota?.rate;
    const isConfirmed = known !== undefined && rate > 0.8 * known && rate < 1.5 * known;
    const isRefuted = known !== undefined && rate <= 0.8 * known;
    this.trust = isConfirmed ? Math.min(this.trust * 6, 60 * SECOND) : 2 * SECOND;
    this.quota =
      isChance || isRefuted || !isBySecond ? undefined : { rate, trustedUntil: now + this.trust };
    this.refusal = undefined;
  }
}
