import { dirname } from 'node:path';
import { Disposable, Uri, workspace, type TextDocument } from 'vscode';
import { LanguageClient, State, TransportKind } from 'vscode-languageclient/node';
import { isDatasetPath } from '../../core/dataset/kinds.js';
import { definitionName } from '../../core/files/kinds.js';
import { STATE_NOTIFICATION, UNSAVED_NOTIFICATION } from '../../server/protocol.js';
import type { EditorState } from '../../server/protocol.js';
import { UnsavedBuffers } from '../host/unsaved-buffers.js';
import type { Services } from '../services.js';
import { predefinedUri } from '../templates/templates.js';

/** A dataset may be large, so it is checked again only in a pause of the typing. */
const TYPING_PAUSE_MS = 300;

function editorState({ workspaces }: Services): EditorState {
  const { selectedDataset, trusted, consented, settings } = workspaces.of(workspaces.roots()[0]!);
  return { selectedDataset, trusted, consented, settings };
}

function sendUnsavedDatasets(client: LanguageClient): Disposable {
  const buffers = new UnsavedBuffers(isDatasetPath);
  const isDataset = ({ uri }: TextDocument) => uri.scheme === 'file' && isDatasetPath(uri.fsPath);
  const send = () => {
    if (client.isRunning())
      void client.sendNotification(UNSAVED_NOTIFICATION, buffers.takeChanges());
  };
  let timer: NodeJS.Timeout | undefined;
  const sendSoon = (document: TextDocument) => {
    if (!isDataset(document)) return;
    clearTimeout(timer);
    timer = setTimeout(send, TYPING_PAUSE_MS);
  };
  return Disposable.from(
    buffers,
    workspace.onDidChangeTextDocument(({ document }) => sendSoon(document)),
    workspace.onDidSaveTextDocument(sendSoon),
    workspace.onDidCloseTextDocument(sendSoon),
    // A server that has just started, or restarted, holds no text.
    client.onDidChangeState(({ newState }) => {
      buffers.reset();
      if (newState === State.Running) send();
    }),
    new Disposable(() => clearTimeout(timer)),
  );
}

export async function startClient(services: Services): Promise<Disposable> {
  const { context, workspaces, log } = services;
  const catalog = Uri.file(context.asAbsolutePath('dist/metrics')).fsPath;
  const client = new LanguageClient(
    'evalpad',
    'Evalpad',
    { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
    {
      documentSelector: [
        { scheme: 'file', pattern: '**/*.{metric.md,candidate.md,eval.yaml,eval.yml}' },
      ],
      initializationOptions: () => editorState(services),
      outputChannel: log,
      uriConverters: {
        code2Protocol: (uri) => uri.toString(),
        // A predefined metric opens read-only, not as a file inside the extension.
        protocol2Code: (text) => {
          const uri = Uri.parse(text);
          return dirname(uri.fsPath) === catalog ? predefinedUri(definitionName(uri.fsPath)) : uri;
        },
      },
    },
  );
  const sendState = () => void client.sendNotification(STATE_NOTIFICATION, editorState(services));
  const listeners = [sendUnsavedDatasets(client), workspaces.onDidChange(sendState)];
  await client.start();
  return Disposable.from(...listeners, client);
}
