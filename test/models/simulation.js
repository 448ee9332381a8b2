// The pacer against model servers that exist only as arithmetic, on a clock that jumps.
import { CallError } from '../../src/core/models/call-error.js';
import { Pacer } from '../../src/core/models/pacing/pacer.js';
import { Patience } from '../../src/core/models/pacing/patience.js';
import { seeded } from '../support/random.js';

export function simulatedClock() {
  const timers = [];
  let now = 0;
  const clock = {
    now: () => now,
    after(delay, action) {
      const timer = { at: now + delay, action };
      timers.splice(timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
      return () => (timer.action = undefined);
    },
    sleep: (delay) => new Promise((resolve) => clock.after(delay, resolve)),
    /** Moves time on until the promise settles. */
    async until(promise) {
      let isSettled = false;
      promise.finally(() => (isSettled = true)).catch(() => {});
      for (await new Promise(setImmediate); !isSettled; await new Promise(setImmediate)) {
        const timer = timers.shift();
        if (!timer) throw new Error('Nothing is left to happen, yet calls are pending.');
        now = timer.at;
        timer.action?.();
      }
      return promise;
    },
    timersLeft: () => timers.filter(({ action }) => action).length,
  };
  return clock;
}

export const throttled = (retryAfterMs) => new CallError('throttled', '429', retryAfterMs);

/** The three usual ways to enforce `limit` calls in `period` ms. Each says whether a call fits now. */
export const quotas = {
  sliding(limit, period) {
    const times = [];
    return (now) => {
      while (times[0] <= now - period) times.shift();
      return times.length < limit && times.push(now) > 0;
    };
  },
  fixed(limit, period) {
    const counts = [];
    return (now) => {
      const window = Math.floor((now + 0.3 * period) / period);
      return (counts[window] = (counts[window] ?? 0) + 1) <= limit;
    };
  },
  bucket(limit, period) {
    let [tokens, filledAt] = [limit, 0];
    return (now) => {
      tokens = Math.min(limit, tokens + ((now - filledAt) * limit) / period);
      filledAt = now;
      return tokens >= 1 && tokens-- > 0;
    };
  },
};

/**
 * Sends `calls` calls. `fault({ now, call, inFlight })` may give an error, or 'hang'. The server
 * works on `slots` calls at once, for `latency({ now, call })` each, even if the caller has left.
 */
export async function simulate(options) {
  const { calls = 1000, pacing = {}, slots = Infinity, latency = () => 200, fault } = options;
  const { clock = simulatedClock(), signal = new AbortController().signal } = options;
  const { random } = seeded(calls);
  const run = { starts: [], waits: [], faults: 0, abandoned: 0, mostInFlight: 0, clock };
  const pacer = new Pacer({ pacing, signal, clock, onWait: (wait) => run.waits.push(wait) });
  const patience = new Patience(pacing);
  const freeAt = Array(Math.min(slots, 1000)).fill(0);
  let inFlight = 0;

  async function serve(call, attempt) {
    run.starts.push({ call, at: clock.now() });
    attempt.addEventListener('abort', () => run.abandoned++);
    await clock.sleep(2 + 6 * random());
    const now = clock.now();
    const failure = fault?.({ now, call, inFlight });
    if (failure) {
      run.faults++;
      await (failure === 'hang' ? new Promise(() => {}) : clock.sleep(5));
      throw failure;
    }
    run.mostInFlight = Math.max(run.mostInFlight, ++inFlight);
    const slot = freeAt.indexOf(Math.min(...freeAt));
    freeAt[slot] = Math.max(freeAt[slot], now) + latency({ now, call });
    await clock.sleep(freeAt[slot] - now);
    inFlight--;
    return call;
  }

  const all = Array.from({ length: calls }, (_, call) =>
    pacer.run((attempt) => serve(call, attempt), patience, options.priority?.(call)),
  );
  const results = await clock.until(Promise.allSettled(all));
  const errors = results.flatMap(({ reason }) => reason ?? []);
  return { ...run, seconds: clock.now() / 1000, values: results.map(({ value }) => value), errors };
}
