// The language server's wiring. The transport comes from the arguments: --node-ipc or --stdio.
import { TextDocument } from 'vscode-languageserver-textdocument';
import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { applyChanges, type BufferChanges } from '../core/buffers.js';
import { fileKind } from '../core/files/kinds.js';
import { messageOf, type Position } from '../core/problem.js';
import { complete } from './features/completion.js';
import { quickFixes } from './features/diagnostics.js';
import { hover } from './features/hover.js';
import { definition, links, references } from './features/navigation.js';
import { outline } from './features/outline.js';
import { prepareRename, rename } from './features/rename.js';
import { semanticTokens, TOKEN_TYPES } from './features/semantic-tokens.js';
import { fromLsp, uriOf } from './positions.js';
import { Project, type Analysis } from './project.js';
import { STATE_NOTIFICATION, UNSAVED_NOTIFICATION } from './protocol.js';
import type { EditorState } from './protocol.js';
import { Publisher } from './publisher.js';

const connection = lsp.createConnection();
const documents = new lsp.TextDocuments(TextDocument);
const pathOf = (uri: string) => URI.parse(uri).fsPath;
const report = (error: unknown) => connection.console.error(messageOf(error));
let client: lsp.ClientCapabilities['workspace'];

const project: Project = new Project((edited) => publisher.refresh(edited));
const publisher = new Publisher(
  project,
  (path, diagnostics) => {
    const open = documents.all().find(({ uri }) => pathOf(uri) === path);
    const params = { uri: open?.uri ?? uriOf(path), version: open?.version, diagnostics };
    connection.sendDiagnostics(params).catch(report);
  },
  () => {
    if (client?.semanticTokens?.refreshSupport) void connection.languages.semanticTokens.refresh();
  },
  report,
);

connection.onInitialize((params) => {
  client = params.capabilities.workspace;
  const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? [params.rootUri ?? []].flat();
  project.setFolders(folders.map(pathOf));
  project.setState((params.initializationOptions as EditorState | null) ?? {});
  return {
    serverInfo: { name: 'Evalpad' },
    capabilities: {
      textDocumentSync: lsp.TextDocumentSyncKind.Incremental,
      completionProvider: { triggerCharacters: ['{', '<', '.', '/'] },
      codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
      hoverProvider: true,
      definitionProvider: true,
      referencesProvider: true,
      renameProvider: { prepareProvider: true },
      documentLinkProvider: {},
      documentSymbolProvider: true,
      semanticTokensProvider: {
        legend: { tokenTypes: TOKEN_TYPES, tokenModifiers: [] },
        full: true,
      },
    },
  };
});

connection.onInitialized(() => {
  if (client?.workspaceFolders) {
    connection.workspace.onDidChangeWorkspaceFolders(async () => {
      const folders = (await connection.workspace.getWorkspaceFolders()) ?? [];
      project.setFolders(folders.map(({ uri }) => pathOf(uri)));
    });
  }
  if (client?.didChangeWatchedFiles?.dynamicRegistration) {
    const watchers = [{ globPattern: '**/*.{metric,candidate,eval}.*' }];
    connection.client
      .register(lsp.DidChangeWatchedFilesNotification.type, { watchers })
      .catch(report);
  }
});

function track(uri: string, text: string | undefined): void {
  if (uri.startsWith('file:') && fileKind(pathOf(uri))) project.setText(pathOf(uri), text);
}

documents.onDidChangeContent(({ document }) => track(document.uri, document.getText()));
documents.onDidClose(({ document }) => track(document.uri, undefined));
connection.onNotification(STATE_NOTIFICATION, (state: EditorState) => project.setState(state));
let unsavedDatasets: Record<string, string> = {};
connection.onNotification(UNSAVED_NOTIFICATION, (changes: BufferChanges) => {
  const paths = Object.keys({ ...unsavedDatasets, ...changes });
  unsavedDatasets = applyChanges(unsavedDatasets, changes);
  for (const path of paths) project.setText(path, unsavedDatasets[path]);
});
connection.onDidChangeWatchedFiles(({ changes }) => {
  if (changes.some(({ type }) => type !== lsp.FileChangeType.Changed)) project.forgetListings();
  project.invalidate();
});

function answer<Params extends { textDocument: { uri: string } }, Result>(
  feature: (analysis: Analysis, params: Params) => Result | Promise<Result>,
) {
  return async (params: Params) => {
    const analysis = await project.analyse(pathOf(params.textDocument.uri));
    return (analysis && (await feature(analysis, params))) ?? null;
  };
}

const atCursor = <Result>(feature: (analysis: Analysis, position: Position) => Result) =>
  answer((analysis, { position }: lsp.TextDocumentPositionParams) =>
    feature(analysis, fromLsp(position)),
  );

connection.onCompletion(
  answer((analysis, { position }: lsp.CompletionParams) =>
    complete(analysis, fromLsp(position), project.listFiles),
  ),
);
connection.onCodeAction(
  answer((analysis, { range }: lsp.CodeActionParams) =>
    quickFixes(analysis, { start: fromLsp(range.start), end: fromLsp(range.end) }),
  ),
);
connection.onHover(atCursor(hover));
connection.onDefinition(atCursor(definition));
connection.onReferences(atCursor(references));
connection.onPrepareRename(atCursor(prepareRename));
connection.onRenameRequest(
  answer((analysis, { position, newName }: lsp.RenameParams) => {
    const result = rename(analysis, fromLsp(position), newName);
    if ('refusal' in result)
      throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, result.refusal);
    return result;
  }),
);
connection.onDocumentLinks(answer(links));
connection.onDocumentSymbol(answer(outline));
connection.languages.semanticTokens.on(answer(semanticTokens));

documents.listen(connection);
connection.listen();
