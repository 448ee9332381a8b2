import { Moments } from '../../stats/moments.js';

const INITIAL = 8;
const LEAST = 2;
const MOST = 256;
const LEAST_SAMPLES = 8;
/** Latency this far above the best seen means that calls are queueing at the server. */
const QUEUEING = Math.log(1.5);
const CUT = 0.6;
const CAREFUL_GROWTH = 1.25;

/**
 * How many calls may be in flight. More calls at the same latency are more throughput, so the limit
 * grows until latency rises. Latencies vary a lot, so they are compared as means of logarithms,
 * with the standard error as the benefit of the doubt.
 */
export class Concurrency {
  limit = INITIAL;
  private growth = 2;
  private best = Infinity;
  private latencies = new Moments();
  private changedAt = -Infinity;
  private wasFull = false;
  private beforeCut?: { limit: number; latency: number };

  /** A call had to wait for a free place. A limit that holds nobody back has not been tested. */
  full(): void {
    this.wasFull = true;
  }

  answered(startedAt: number, now: number): void {
    if (startedAt < this.changedAt) return;
    // The constant keeps the jitter of very fast calls from looking like a queue.
    this.latencies.add(Math.log(now - startedAt + 20));
    const { count } = this.latencies;
    if (count < Math.max(LEAST_SAMPLES, this.limit / 2)) return;

    const latency = this.latencies.mean!;
    const doubt = this.latencies.std! / Math.sqrt(count);
    const { beforeCut } = this;
    this.beforeCut = undefined;
    this.best = Math.min(this.best, latency + doubt);
    if (latency - doubt < this.best + QUEUEING) {
      const growth = latency < this.best + QUEUEING / 2 ? this.growth : CAREFUL_GROWTH;
      this.change(this.wasFull ? this.limit * growth : this.limit, now);
    } else if (this.limit === LEAST || (beforeCut && latency - doubt > beforeCut.latency)) {
      // Fewer calls did not help, so the calls themselves have become slower.
      this.best = latency + doubt;
      this.change(beforeCut?.limit ?? this.limit, now);
    } else {
      this.beforeCut = { limit: this.limit, latency: latency + Math.log(CUT) / 2 };
      this.cut(now);
    }
  }

  cut(now: number): void {
    this.growth = CAREFUL_GROWTH;
    this.change(Math.floor(this.limit * CUT), now);
  }

  private change(limit: number, now: number): void {
    this.limit = Math.min(MOST, Math.max(LEAST, Math.ceil(limit)));
    this.latencies = new Moments();
    this.changedAt = now;
    this.wasFull = false;
  }
}
