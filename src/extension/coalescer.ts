import type { Disposable } from 'vscode';

/** Does a piece of work soon after it is requested, once for a burst and never twice at a time. */
export class Coalescer implements Disposable {
  isDisposed = false;
  private timer?: NodeJS.Timeout;
  private isWorking = false;
  private nextDelay?: number;

  constructor(private readonly work: () => unknown) {}

  request(delay: number): void {
    if (this.isDisposed) return;
    if (this.isWorking) this.nextDelay = delay;
    else this.timer ??= setTimeout(() => void this.run(), delay);
  }

  private async run(): Promise<void> {
    this.timer = this.nextDelay = undefined;
    this.isWorking = true;
    try {
      await this.work();
    } finally {
      this.isWorking = false;
      if (this.nextDelay !== undefined) this.request(this.nextDelay);
    }
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
  }
}
