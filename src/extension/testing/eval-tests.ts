import { basename } from 'node:path';
import { Disposable, workspace, type TestController, type TestItem, type Uri } from 'vscode';
import { findProjectFiles, folderLabel, isInSkippedFolder } from '../datasets/dataset-files.js';
import { lineStart } from '../ranges.js';
import type { Services } from '../services.js';

export const EVAL_GLOB = '**/*.eval.{yaml,yml}';

/** A test for each eval file, with one beneath it for each threshold, whose id is its key. */
export class EvalTests {
  private watching?: Disposable;

  constructor(
    private readonly controller: TestController,
    private readonly services: Services,
  ) {}

  /** The editor calls for this when it first needs tests, so nothing is searched before then. */
  async discover(): Promise<void> {
    this.watching ??= this.watch();
    const uris = await findProjectFiles(EVAL_GLOB);
    const { items } = this.controller;
    items.replace(uris.map((uri) => items.get(uri.fsPath) ?? this.fileTest(uri)));
  }

  async readThresholds(file: TestItem): Promise<void> {
    const thresholds = await this.services.engine.thresholdsOf(file.id);
    const tests = thresholds.map(({ key, condition, line }) => {
      const test = file.children.get(key) ?? this.controller.createTestItem(key, key, file.uri);
      return Object.assign(test, { description: condition, range: lineStart(line) });
    });
    file.children.replace(tests);
    file.canResolveChildren = tests.length > 0;
  }

  dispose(): void {
    this.watching?.dispose();
  }

  private fileTest(uri: Uri): TestItem {
    const test = this.controller.createTestItem(uri.fsPath, basename(uri.fsPath), uri);
    const description = folderLabel(uri.fsPath);
    return Object.assign(test, { description, range: lineStart(1), canResolveChildren: true });
  }

  private watch(): Disposable {
    const { controller, services } = this;
    const watcher = workspace.createFileSystemWatcher(EVAL_GLOB);
    watcher.onDidCreate(
      (uri) => isInSkippedFolder(uri.fsPath) || controller.items.add(this.fileTest(uri)),
    );
    watcher.onDidDelete((uri) => controller.items.delete(uri.fsPath));
    watcher.onDidChange((uri) => {
      const file = controller.items.get(uri.fsPath);
      if (!file) return;
      controller.invalidateTestResults(file);
      this.readThresholds(file).catch(services.showProblems);
    });
    return Disposable.from(
      watcher,
      workspace.onDidChangeWorkspaceFolders(() => this.discover()),
    );
  }
}
