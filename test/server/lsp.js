import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';

const serverPath = fileURLToPath(new URL('../../dist/server.js', import.meta.url));

/** The built language server, spoken to over standard input and output. */
export async function startServer(folder, state) {
  const child = spawn(process.execPath, [serverPath, '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const uri = (name) => pathToFileURL(join(folder, name)).href;
  const latest = new Map();
  let waiters = [];
  connection.onNotification('textDocument/publishDiagnostics', (published) => {
    latest.set(URI.parse(published.uri).toString(), published);
    waiters = waiters.filter((isDone) => !isDone());
  });
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: pathToFileURL(folder).href,
    capabilities: {},
    initializationOptions: state,
  });
  await connection.sendNotification('initialized', {});

  const versions = new Map();
  const diagnostics = (name, accepts) =>
    new Promise((resolve) => {
      const isDone = () => {
        const published = latest.get(URI.parse(uri(name)).toString());
        const isCurrent = published && published.version === versions.get(name);
        if (!isCurrent || !(accepts?.(published.diagnostics) ?? true)) return false;
        resolve(published.diagnostics);
        return true;
      };
      if (!isDone()) waiters.push(isDone);
    });

  return {
    uri,
    /** Waits until the file's diagnostics are for its latest text, and are accepted. */
    diagnostics,
    notify: (method, params) => connection.sendNotification(method, params),
    ask: (method, name, params) =>
      connection.sendRequest(`textDocument/${method}`, {
        textDocument: { uri: uri(name) },
        ...params,
      }),
    /** Opens the file, or replaces its text. */
    write(name, text) {
      const version = (versions.get(name) ?? 0) + 1;
      versions.set(name, version);
      const textDocument = { uri: uri(name), version };
      return version === 1
        ? connection.sendNotification('textDocument/didOpen', {
            textDocument: { ...textDocument, languageId: '', text },
          })
        : connection.sendNotification('textDocument/didChange', {
            textDocument,
            contentChanges: [{ text }],
          });
    },
    close(name) {
      versions.delete(name);
      return connection.sendNotification('textDocument/didClose', {
        textDocument: { uri: uri(name) },
      });
    },
    async stop() {
      await connection.sendRequest('shutdown');
      await Promise.all([once(child, 'exit'), connection.sendNotification('exit')]);
      connection.dispose();
    },
  };
}
