import { EventEmitter, type Disposable, type Memento } from 'vscode';

const KEY = 'selectedDataset';

/** The dataset of every file that names none. It is kept across reloads. */
export class DatasetSelection implements Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly state: Memento) {}

  get path(): string | undefined {
    return this.state.get(KEY);
  }

  set(path: string | undefined): void {
    if (path === this.path) return;
    void this.state.update(KEY, path);
    this.changed.fire();
  }

  dispose(): void {
    this.changed.dispose();
  }
}
