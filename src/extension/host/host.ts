import type { SecretStorage } from 'vscode';
import type { Host } from '../../engine/host.js';
import type { Workspaces } from '../workspaces.js';
import { editorModels } from './editor-models.js';
import { modelEnvironment } from './environment.js';
import type { UnsavedBuffers } from './unsaved-buffers.js';

/** Serves one engine process. */
export function createHost(
  workspaces: Workspaces,
  buffers: UnsavedBuffers,
  secrets: SecretStorage,
): Host {
  buffers.reset();
  return {
    workspace: (path) => ({ workspace: workspaces.of(path), buffers: buffers.takeChanges() }),
    environment: () => modelEnvironment(secrets),
    listEditorModels: () => editorModels.list(),
    askEditorModel: (request, signal) => editorModels.generate(request, signal),

    // The editor patches this process's fetch to follow its proxy and certificate settings.
    async fetch({ url, ...request }, signal) {
      const response = await fetch(url, { ...request, signal });
      const { status, statusText, headers } = response;
      const body = new Uint8Array(await response.arrayBuffer());
      return { status, statusText, headers: [...headers], body };
    },
  };
}
