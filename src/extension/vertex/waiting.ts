import { ProgressLocation, window } from 'vscode';
import { withoutLinks } from '../problems.js';

/** Shows some work as a notification with a Cancel button. */
export function waitFor<Result>(title: string, work: (signal: AbortSignal) => Promise<Result>) {
  const options = { location: ProgressLocation.Notification, cancellable: true };
  return Promise.resolve(
    window.withProgress({ ...options, title: withoutLinks(title) }, (_, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      return work(cancel.signal);
    }),
  );
}
