/** Time in milliseconds, passed in so that tests can simulate it. */
export interface Clock {
  now(): number;
  /** Gives a function that cancels the call. */
  after(delay: number, action: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  after(delay, action) {
    const timer = setTimeout(action, delay);
    return () => clearTimeout(timer);
  },
};
