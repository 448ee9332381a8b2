import { setTimeout } from 'node:timers/promises';

/** Repeats `check` until it stops throwing, and gives its value. At the deadline its error stands. */
export async function eventually(check, timeout = 20_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}
