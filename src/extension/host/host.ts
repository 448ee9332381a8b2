import type { Host } from '../../engine/host.js';
import type { Workspaces } from '../workspaces.js';
import { editorModels } from './editor-models.js';
import type { ModelEnvironment } from './environment.js';
import { relayFetch } from './relay-fetch.js';
import type { UnsavedBuffers } from './unsaved-buffers.js';

/** Serves one engine process. */
export function createHost(
  workspaces: Workspaces,
  buffers: UnsavedBuffers,
  environment: ModelEnvironment,
  countRunChanges: () => number,
): Host {
  buffers.reset();
  return {
    async workspace(path) {
      const workspace = workspaces.of(path);
      workspace.settings.judge ??= await environment.defaultJudge();
      return { workspace, buffers: buffers.takeChanges(), runChanges: countRunChanges() };
    },
    environment: () => environment.variables(),
    listEditorModels: () => editorModels.list(),
    askEditorModel: (request, signal) => editorModels.generate(request, signal),
    fetch: relayFetch,
  };
}
