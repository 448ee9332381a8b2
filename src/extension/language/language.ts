import { Disposable, workspace, type TextDocument } from 'vscode';
import { fileKind, isDefinitionKind } from '../../core/files/kinds.js';
import type { Problem } from '../../core/problem.js';
import { CONSENT_COMMAND, MAP_COLUMN_COMMAND } from '../../server/protocol.js';
import { askForColumn } from '../run/ask-column.js';
import { askForConsent } from '../run/ask.js';
import type { Services } from '../services.js';

/** Starts the language server once a file needs it: one of ours, or the selected dataset. */
export function registerLanguage(services: Services): Disposable {
  let started: Promise<Disposable | void> | undefined;
  const needsServer = ({ uri }: TextDocument) =>
    uri.scheme === 'file' &&
    (isDefinitionKind(fileKind(uri.fsPath)) || uri.fsPath === services.selection.path);
  const startIfNeeded = () => {
    if (started || !workspace.textDocuments.some(needsServer)) return;
    started = import('./client.js')
      .then(({ startClient }) => startClient(services))
      .catch(services.showProblems);
  };
  startIfNeeded();
  return Disposable.from(
    workspace.onDidOpenTextDocument(startIfNeeded),
    services.selection.onDidChange(startIfNeeded),
    services.command(CONSENT_COMMAND, (subject: string) => askForConsent(services, subject)),
    services.command(MAP_COLUMN_COMMAND, (problem: Problem & { file: string }) =>
      askForColumn(services, { file: problem.file }, problem),
    ),
    new Disposable(() => void started?.then((client) => void client?.dispose())),
  );
}
