import { applyChanges } from '../core/buffers.js';
import { DatasetScans } from '../core/dataset/scans.js';
import type { DatasetSource } from '../core/dataset/types.js';
import { readCurrent } from '../core/files/project-files.js';
import type { Transport } from '../core/models/types.js';
import { sourceOf, type RunContext } from '../core/run/context.js';
import { Store } from '../core/store/store.js';
import type { Workspace } from '../core/workspace.js';
import type { Remote } from './channel.js';
import type { Host } from './host.js';

/** What the engine's services share. */
export class EngineContext {
  readonly scans = new DatasetScans();
  /** How often the host had heard of a change to runs, as of the last `workspace`. */
  runChanges = 0;
  /** Files that exist only to be run, such as those made from Python, by path. */
  readonly drafts: Record<string, string> = {};
  private unsaved: Record<string, string> = {};

  constructor(private readonly host: Remote<Host>) {}

  /** The workspace of a file or of a root, with the editor's unsaved text as it is now. */
  async workspace(path: string): Promise<Workspace> {
    const { workspace, buffers, runChanges } = await this.host.workspace(path);
    this.runChanges = runChanges;
    this.unsaved = applyChanges(this.unsaved, buffers);
    return { ...workspace, unsaved: { ...this.drafts, ...this.unsaved } };
  }

  async store(path: string): Promise<Store> {
    return new Store(await this.workspace(path));
  }

  async source(dataset: string): Promise<DatasetSource> {
    return sourceOf(dataset, await this.workspace(dataset));
  }

  /** As the editor has it, saved or not. */
  async text(file: string): Promise<string> {
    return readCurrent(file, await this.workspace(file));
  }

  async forRun(path: string, signal = new AbortController().signal): Promise<RunContext> {
    return { workspace: await this.workspace(path), transport: await this.transport(), signal };
  }

  /** Reaches models through the host, with the keys and addresses that are set now. */
  async transport(): Promise<Transport> {
    const { host } = this;
    return {
      env: await host.environment(),
      fetch: (input, init) => this.fetch(input, init),
      editorModels: { list: host.listEditorModels, generate: host.askEditorModel },
    };
  }

  private async fetch(...[input, init]: Parameters<typeof fetch>): Promise<Response> {
    const request = new Request(input, init);
    const { url, method, redirect } = request;
    const signal = init?.signal ?? request.signal;
    const sent = request.body ? new Uint8Array(await request.arrayBuffer()) : undefined;
    try {
      const { body, ...head } = await this.host.fetch(
        { url, method, redirect, headers: [...request.headers], body: sent },
        signal,
      );
      return new Response(body.length > 0 ? body : null, head);
    } catch (error) {
      // The reason tells a timeout from a cancel, and it does not travel with the signal.
      signal.throwIfAborted();
      throw error;
    }
  }
}
