import { EngineContext } from '../../src/engine/context.js';
import { relayFetch } from '../../src/extension/host/relay-fetch.js';

/** An engine's context with no editor behind it. Tests change `workspace` as the editor would. */
export function contextOf(workspace, env = {}) {
  return new EngineContext({
    workspace: () => ({
      workspace: { trusted: true, settings: {}, ...workspace },
      buffers: workspace.unsaved ?? {},
    }),
    environment: () => env,
    fetch: relayFetch,
  });
}
