// What the engine asks of the extension host, which alone has the editor's buffers, secrets,
// proxy settings and language models.
import type { BufferChanges } from '../core/buffers.js';
import type { EditorReply, ModelRequest, Transport } from '../core/models/types.js';
import type { Workspace } from '../core/workspace.js';

export interface RelayedRequest {
  url: string;
  method: string;
  headers: [string, string][];
  redirect: Request['redirect'];
  body?: Uint8Array<ArrayBuffer>;
}

export interface RelayedResponse {
  status: number;
  statusText: string;
  headers: [string, string][];
  body: Uint8Array<ArrayBuffer>;
}

export interface Host {
  workspace(
    path: string,
  ): Promise<{ workspace: Workspace; buffers: BufferChanges; runChanges: number }>;
  environment(): Promise<Transport['env']>;
  fetch(request: RelayedRequest, signal: AbortSignal): Promise<RelayedResponse>;
  listEditorModels(): Promise<string[]>;
  askEditorModel(request: ModelRequest, signal: AbortSignal): Promise<EditorReply>;
}
