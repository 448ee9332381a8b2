import { CallError } from '../call-error.js';
import { Outage } from '../outage.js';
import type { Pacing, Wait } from '../types.js';
import { systemClock, type Clock } from './clock.js';
import { Concurrency } from './concurrency.js';
import type { Patience, Tries } from './patience.js';
import { Throttle, type Start } from './throttle.js';

const WATCH_INTERVAL = 500;
/** Shorter waits are ordinary pacing, and are not shown. */
const NOTICEABLE = 1000;

interface Job extends Tries {
  patience: Patience;
  priority: number;
  order: number;
  send(signal: AbortSignal): Promise<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

interface Flight {
  job: Job;
  start: Start;
  controller: AbortController;
}

export interface PacerOptions {
  pacing: Pacing;
  signal: AbortSignal;
  onWait?: (wait: Wait) => void;
  clock?: Clock;
}

/** Starts the calls to one destination in the order of asking, as fast as it takes them, and retries. */
export class Pacer {
  private readonly clock: Clock;
  private readonly concurrency = new Concurrency();
  private readonly throttle: Throttle;
  private readonly pending = new Set<Job>();
  private readonly flights = new Set<Flight>();
  /** Calls that may start, in the order in which they will. A retry regains its old place. */
  private readonly queue: Job[] = [];
  private readonly timers = new Set<() => void>();
  private asked = 0;
  private wakeAt = Infinity;
  private isWatching = false;
  private shownUntil = -Infinity;
  private onDrained?: () => void;

  constructor(private readonly options: PacerOptions) {
    const { pacing, signal, clock = systemClock } = options;
    this.clock = clock;
    this.throttle = new Throttle(pacing.qps ?? Infinity, () => this.concurrency.cut(clock.now()));
    signal.addEventListener('abort', () => this.cancel(signal.reason), { once: true });
  }

  /** Rejects with the last CallError once retrying is over, and at once with any other error. */
  run<Value>(
    send: (signal: AbortSignal) => Promise<Value>,
    patience: Patience,
    priority = 0,
  ): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.options.signal.throwIfAborted();
      const order = this.asked++;
      const job: Job = {
        patience,
        priority,
        order,
        failures: 0,
        timeouts: 0,
        send,
        resolve,
        reject,
      };
      this.pending.add(job);
      this.enqueue(job);
    });
  }

  /** Starts no more calls, and resolves when those in flight have ended. */
  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.onDrained = resolve;
      this.dispatch();
    });
  }

  private enqueue(job: Job): void {
    let low = 0;
    for (let high = this.queue.length; low < high;) {
      const middle = (low + high) >> 1;
      const other = this.queue[middle]!;
      if ((other.priority - job.priority || job.order - other.order) > 0) low = middle + 1;
      else high = middle;
    }
    this.queue.splice(low, 0, job);
    this.dispatch();
  }

  private dispatch(): void {
    if (this.pending.size === 0) this.clearTimers();
    if (this.onDrained) return this.flights.size === 0 ? this.onDrained() : undefined;
    while (this.queue.length > 0) {
      const now = this.clock.now();
      const readyAt = this.throttle.readyAt(now);
      const { probing } = this.throttle;
      const limit = probing ? 1 : (this.options.pacing.concurrency ?? this.concurrency.limit);
      if (this.flights.size >= limit) return probing ? undefined : this.concurrency.full();
      if (readyAt > now) return this.wake(readyAt, now);
      // A probe is a new call where there is one, as the failures may lie with the old ones.
      const untried = probing ? this.queue.findIndex((job) => job.failures === 0) : 0;
      this.launch(untried > 0 ? this.queue.splice(untried, 1)[0]! : this.queue.shift()!, now);
    }
  }

  private launch(job: Job, now: number): void {
    job.firstAt ??= now;
    const flight = { job, start: this.throttle.start(now), controller: new AbortController() };
    this.flights.add(flight);
    this.watch();
    job.send(flight.controller.signal).then(
      (value) => this.answered(flight, value),
      (error: unknown) => this.failed(flight, error),
    );
  }

  private answered(flight: Flight, value: unknown): void {
    if (!this.flights.delete(flight)) return;
    const { job, start } = flight;
    const now = this.clock.now();
    this.throttle.answered(start);
    job.patience.answered(start.at, now);
    this.concurrency.answered(start.at, now);
    this.pending.delete(job);
    job.resolve(value);
    this.dispatch();
  }

  private failed(flight: Flight, error: unknown): void {
    if (!this.flights.delete(flight)) return;
    const { job } = flight;
    const mayPass =
      error instanceof CallError && error.kind !== 'refused' && error.kind !== 'alone';
    if (mayPass) this.retry(flight, error);
    else this.reject(job, error);
    // The caller hears of an error first, so that one that dooms the run starts no further call.
    if (this.pending.has(job) || this.pending.size === 0) this.dispatch();
    else this.after(0, () => this.dispatch());
  }

  private retry({ job, start }: Flight, failure: CallError): void {
    const now = this.clock.now();
    const delay = job.patience.failed(job, failure, now);
    if (delay === undefined) {
      const isOutage = job.patience.isOutage(job, failure, this.pending.size);
      return this.reject(job, isOutage ? new Outage(failure) : failure);
    }
    this.throttle.failed(start, failure, now);
    const isIdle = this.flights.size === 0 && this.queue.length === 0;
    const until = Math.max(this.throttle.pausedUntil, isIdle ? now + delay : now);
    // A server that was never reached is about to stop the run, with a message of its own.
    if (failure.kind !== 'unreachable' || job.patience.hasAnswers) this.show(until, now, failure);
    this.after(delay, () => this.enqueue(job));
  }

  private reject(job: Job, error: unknown): void {
    this.pending.delete(job);
    job.reject(error);
  }

  private show(until: number, now: number, { message }: CallError): void {
    if (until < Math.max(now, this.shownUntil) + NOTICEABLE) return;
    this.shownUntil = until;
    this.options.onWait?.({ until: Date.now() + Math.round(until - now), reason: message });
  }

  /** One timer serves every call, as the time allowed changes with what is learned meanwhile. */
  private watch(): void {
    if (this.isWatching || this.flights.size === 0) return;
    this.isWatching = true;
    this.after(WATCH_INTERVAL, () => {
      const now = this.clock.now();
      for (const flight of [...this.flights]) {
        const age = now - flight.start.at;
        if (age < flight.job.patience.timeout(flight.job)) continue;
        this.failed(flight, new CallError('timeout', `No answer in ${Math.round(age / 1000)} s`));
        flight.controller.abort();
      }
      this.isWatching = false;
      this.watch();
    });
  }

  private wake(time: number, now: number): void {
    if (time >= this.wakeAt) return;
    this.wakeAt = time;
    this.after(time - now, () => {
      this.wakeAt = Infinity;
      this.dispatch();
    });
  }

  private after(delay: number, action: () => void): void {
    const cancel = this.clock.after(delay, () => {
      this.timers.delete(cancel);
      action();
    });
    this.timers.add(cancel);
  }

  private clearTimers(): void {
    for (const cancel of this.timers) cancel();
    this.timers.clear();
    this.wakeAt = Infinity;
    this.isWatching = false;
  }

  private cancel(reason: unknown): void {
    for (const job of this.pending) this.reject(job, reason);
    for (const { controller } of this.flights) controller.abort();
    this.flights.clear();
    this.queue.length = 0;
    this.dispatch();
  }
}
