import { DatasetScans } from '../../src/core/dataset/scans.js';
import { directTransport } from '../../src/core/models/direct-transport.js';

/** An engine's context with no editor behind it. Tests change `workspace` as the editor would. */
export function contextOf(workspace, env = {}) {
  return {
    scans: new DatasetScans(),
    workspace: async () => ({ trusted: true, settings: {}, ...workspace }),
    transport: async () => directTransport(env),
  };
}
