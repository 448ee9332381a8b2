import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Disposable, EventEmitter, Uri, workspace, type ExtensionContext } from 'vscode';
import { storeFolder } from '../core/store/folder.js';
import type { Workspace } from '../core/workspace.js';
import type { DatasetSelection } from './selection.js';

const CONSENTED = 'consented';

/** The core's view of this window, without the unsaved text, which only the engine holds. */
export class Workspaces implements Disposable {
  private readonly changed = new EventEmitter<void>();
  /** The selection, a setting, trust, consent or the open folders changed. */
  readonly onDidChange = this.changed.event;
  private readonly listeners: Disposable;

  constructor(
    private readonly context: ExtensionContext,
    private readonly selection: DatasetSelection,
  ) {
    const fire = () => this.changed.fire();
    this.listeners = Disposable.from(
      this.changed,
      selection.onDidChange(fire),
      workspace.onDidGrantWorkspaceTrust(fire),
      workspace.onDidChangeWorkspaceFolders(fire),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('evalpad') && fire(),
      ),
    );
  }

  /** The workspace of a file or of a root. */
  of(path: string): Workspace {
    const uri = Uri.file(path);
    const folder = path === this.sharedStore ? undefined : workspace.getWorkspaceFolder(uri);
    const settings = workspace.getConfiguration('evalpad', uri);
    return {
      // Files outside every folder share a store, so that none appears in, say, Downloads.
      ...(folder ? { root: folder.uri.fsPath } : { root: dirname(path), store: this.sharedStore }),
      selectedDataset: this.selection.path,
      trusted: workspace.isTrusted,
      consented: this.consented,
      settings: {
        judge: settings.get<string>('judge') || undefined,
        googleProject:
          settings.get<string>('googleCloud.project') || process.env.GOOGLE_CLOUD_PROJECT,
        samplingCount: settings.get<number | null>('samplingCount') ?? undefined,
        // The editor wraps an object setting in a proxy, which cannot be cloned.
        prices: JSON.parse(
          JSON.stringify(settings.get('prices')),
        ) as Workspace['settings']['prices'],
      },
    };
  }

  /** Whether this file's store, or a part of it, exists. If not, there is no need for the engine. */
  hasStore(path: string, part = ''): boolean {
    return existsSync(join(storeFolder(this.of(path)), part));
  }

  /** One path for each store of this window: every folder, then that of files outside them. */
  roots(): string[] {
    const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    return [...folders.map(({ uri }) => uri.fsPath), this.sharedStore];
  }

  /** Lets files name this outside dataset or endpoint from now on. */
  async consent(subject: string): Promise<void> {
    await this.context.workspaceState.update(CONSENTED, [...this.consented, subject]);
    this.changed.fire();
  }

  private get consented(): string[] {
    return this.context.workspaceState.get(CONSENTED, []);
  }

  private get sharedStore(): string {
    const { storageUri, globalStorageUri } = this.context;
    return join((storageUri ?? globalStorageUri).fsPath, 'store');
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
