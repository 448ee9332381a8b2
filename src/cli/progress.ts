import { formatCount } from '../core/report/format.js';
import type { RunEvent } from '../core/run/execute.js';
import { oneLine } from '../core/short-text.js';
import { rowsFinished, type RunManifest } from '../core/store/manifest.js';
import { printNote } from './terminal.js';

const BAR_WIDTH = 24;
/** A log gets a line this often; a terminal's bar is redrawn at each event. */
const LINE_INTERVAL_MS = 5000;
/** A server that takes calls and never answers is waited for as a slow one is, but not in silence. */
const SILENCE_MS = 30_000;

/** Progress on standard error: a bar on a terminal, and plain lines elsewhere. */
export class Progress {
  private readonly live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  private lastLine = Date.now();
  private waitingUntil = 0;
  private work = 0;
  private movedAt = Date.now();

  readonly onEvent = (event: RunEvent): void => {
    if (event.type !== 'waiting') return this.show(event.runs);
    const { until, reason } = event.wait;
    const seconds = Math.round((until - Date.now()) / 1000);
    if (seconds < 1 || until < this.waitingUntil + 1000) return;
    this.waitingUntil = until;
    this.clear();
    printNote(`Waiting ${seconds} s: ${oneLine(reason)}`);
  };

  clear(): void {
    if (!this.live) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }

  private silence(work: number): string {
    if (work !== this.work) [this.work, this.movedAt] = [work, Date.now()];
    const silence = Date.now() - this.movedAt;
    return silence < SILENCE_MS ? '' : `, no reply for ${Math.floor(silence / 1000)} s`;
  }

  private show(runs: RunManifest[]): void {
    const { finished, total } = rowsFinished(runs);
    const silence = this.silence(runs.reduce((work, run) => work + run.usage.calls, finished));
    const rows = `${formatCount(finished)} of ${formatCount(total)} rows${silence}`;
    if (this.live) {
      // A line that wraps cannot be cleared.
      const room = (process.stderr.columns || Infinity) - 1;
      const width = Math.max(0, Math.min(BAR_WIDTH, room - rows.length - 1));
      const bar = '█'.repeat(Math.floor((width * finished) / total)).padEnd(width, '░');
      this.clear();
      process.stderr.write(`${bar} ${rows}`.slice(0, room));
    } else if (Date.now() - this.lastLine >= LINE_INTERVAL_MS) {
      this.lastLine = Date.now();
      printNote(rows);
    }
  }
}
