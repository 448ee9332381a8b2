import type { DatasetSource } from '../dataset/types.js';
import type { Transport } from '../models/types.js';
import type { Workspace } from '../workspace.js';

/** What a shell lends to a run. */
export interface RunContext {
  workspace: Workspace;
  transport: Transport;
  signal: AbortSignal;
}

export function sourceOf(path: string, { unsaved }: Workspace): DatasetSource {
  return { path, text: unsaved?.[path] };
}
