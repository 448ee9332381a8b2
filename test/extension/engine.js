import { resolve } from 'node:path';
import { EngineProcess } from '../../src/extension/host/engine-process.js';
import { relayFetch } from '../../src/extension/host/relay-fetch.js';

export const ENGINE_SCRIPT = resolve('dist/engine.js');

/** The built engine, under a host that is this process. `unsaved` is the editor's text, by path. */
export function startEngine(root, env = {}) {
  const state = { unsaved: {}, pids: [] };
  let calls = 0;
  const host = {
    workspace: () => ({
      workspace: { root, trusted: true, settings: {} },
      buffers: state.unsaved,
      runChanges: ++calls,
    }),
    environment: () => env,
    fetch: relayFetch,
  };
  const log = { info: (line) => state.pids.push(parseInt(/\d+/.exec(line))), error() {} };
  const child = new EngineProcess(ENGINE_SCRIPT, () => host, log);
  return Object.assign(state, { engine: child.engine, stop: () => child.dispose() });
}
