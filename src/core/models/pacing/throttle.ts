import type { CallError } from '../call-error.js';
import { Quota } from './quota.js';

const SECOND = 1000;
const LONGEST_PAUSE = 15 * SECOND;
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
  private learnedAt = -Infinity;
  private readonly quota = new Quota();

  constructor(
    private readonly qps: number,
    private readonly onOverload: () => void,
  ) {}

  readyAt(now: number): number {
    if (this.refusal && now >= this.pausedUntil) this.learn(this.refusal, now);
    return Math.max(this.pausedUntil, this.nextAt);
  }

  start(now: number): Start {
    const gap = SECOND / Math.min(this.qps, this.quota.rate(now));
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
      if (throttled && this.quota.isKnown) pause ??= 0;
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

  /** Runs when a pause ends, by which time every refusal of the same moment is in. */
  private learn(refusal: Start, now: number): void {
    const isTaken = (start: Start) => start.failure?.kind !== 'throttled';
    const later = this.starts.slice(this.starts.lastIndexOf(refusal));
    const takenLater = later.filter(isTaken).length;
    const refused = later.length - takenLater;
    const taken = this.starts.filter(
      (each) => each.at > refusal.at - SECOND && isTaken(each),
    ).length;
    // Calls do not arrive in order, so a first refusal is put down to a quota whatever came after it.
    const isChance = takenLater > refused + 1 && now - this.learnedAt < LONGEST_PAUSE;
    if (!isChance && refused >= REFUSED_IN_A_ROW) this.onOverload();

    // A long pause means a quota by the minute, which a burst and a wait use up as well as spacing.
    if (isChance || taken === 0 || now - refusal.at > 5 * SECOND) this.quota.forget();
    else this.quota.refused(refusal.at, taken, now);
    this.learnedAt = now;
    this.refusal = undefined;
  }
}
