import { basename } from 'node:path';
import { ProgressLocation, window, type Disposable, type Progress } from 'vscode';
import type { Wait } from '../../core/models/types.js';
import { formatCount } from '../../core/report/format.js';
import { rowsFinished, type RunManifest } from '../../core/store/manifest.js';
import { withoutLinks } from '../problems.js';

/** A run that ends sooner needs no notification, which would only flash. */
const QUIET_MS = 500;

/** A notification with a run's progress, its rate-limit waits and a Cancel button. */
export class RunProgress implements Disposable {
  private reporter?: Progress<{ message: string; increment?: number }>;
  private message = 'reading the dataset';
  private percent = 0;
  private reported = 0;
  private close = () => {};
  private readonly timer: NodeJS.Timeout;

  constructor(file: string, cancel: () => void) {
    const title = withoutLinks(`Evaluating ${basename(file)}`);
    const options = { location: ProgressLocation.Notification, title, cancellable: true };
    this.timer = setTimeout(() => {
      void window.withProgress(options, (reporter, token) => {
        this.reporter = reporter;
        token.onCancellationRequested(cancel);
        this.report();
        return new Promise<void>((resolve) => (this.close = resolve));
      });
    }, QUIET_MS);
  }

  update(runs: RunManifest[], wait?: Wait): void {
    const { finished, total } = rowsFinished(runs);
    this.percent = (100 * finished) / total;
    this.message = `${formatCount(finished)} of ${formatCount(total)} rows`;
    if (wait) {
      const seconds = Math.ceil((wait.until - Date.now()) / 1000);
      this.message += withoutLinks(` · waiting ${seconds} s: ${wait.reason}`);
    }
    this.report();
  }

  private report(): void {
    if (!this.reporter) return;
    this.reporter.report({ message: this.message, increment: this.percent - this.reported });
    this.reported = this.percent;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.close();
  }
}
