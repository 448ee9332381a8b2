import { problemError } from '../problem.js';
import type { CallError } from './call-error.js';
import type { CallResult } from './types.js';

/** So many refusals with no answer are not a few bad rows at the top of a dataset. */
const ENOUGH = 32;

/**
 * A server's 400 does not say whether the row or the set-up is at fault. The other calls with the
 * same settings do: if one is answered the refusal concerns its row, and if none is, the run.
 */
export class Refusals {
  isProven = false;
  private open = 0;
  private waiting: (() => void)[] = [];

  constructor(private readonly model: string) {}

  began(): void {
    this.open++;
  }

  ended(): void {
    this.open--;
    this.decide();
  }

  prove(): void {
    this.isProven = true;
    this.decide();
  }

  async blame({ message }: CallError): Promise<CallResult<never>> {
    await new Promise<void>((resolve) => {
      this.waiting.push(resolve);
      this.decide();
    });
    if (this.isProven) return { failure: `${message}.` };
    throw problemError('refused-request', `${this.model} refused every request: ${message}.`);
  }

  private decide(): void {
    if (!this.isProven && this.waiting.length < Math.min(this.open, ENOUGH)) return;
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
