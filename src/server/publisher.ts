import { unwatchFile, watchFile } from 'node:fs';
import type { Diagnostic } from 'vscode-languageserver';
import { diagnostics, toDiagnostic } from './features/diagnostics.js';
import type { Project } from './project.js';

/** The edited file is checked at once; the others wait for a pause. */
const OTHERS_DELAY_MS = 100;
const POLL_MS = 500;

/** Keeps the diagnostics of the open files, and of the datasets that they use, up to date. */
export class Publisher {
  private readonly published = new Map<string, string>();
  private readonly watched = new Set<string>();
  private timer?: NodeJS.Timeout;
  private rounds: Promise<void> = Promise.resolve();

  constructor(
    private readonly project: Project,
    private readonly send: (path: string, diagnostics: Diagnostic[]) => void,
    private readonly onRefreshed: () => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  refresh(edited?: string): void {
    if (edited !== undefined) {
      // Even unchanged diagnostics are sent, since an editor moves the old ones as text is typed.
      this.published.set(edited, '');
      this.publishFile(edited).catch(this.onFailure);
    }
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.rounds = this.rounds.then(() => this.publishAll()).catch(this.onFailure);
    }, OTHERS_DELAY_MS);
  }

  private async publishFile(path: string) {
    if (!this.project.openFiles.includes(path)) return undefined;
    const analysis = await this.project.analyse(path);
    if (analysis && this.project.isCurrent(analysis)) this.publish(path, diagnostics(analysis));
    return analysis;
  }

  private async publishAll(): Promise<void> {
    const { openFiles, selectedDataset } = this.project;
    const datasets = new Set(selectedDataset === undefined ? [] : [selectedDataset]);
    const awaited = new Set<string>();
    for (const path of openFiles) {
      const { evaluation, problems = [] } = (await this.publishFile(path)) ?? {};
      if (evaluation?.dataset !== undefined) datasets.add(evaluation.dataset);
      const missing = problems.find(({ code }) => code === 'missing-dataset')?.subject;
      if (missing !== undefined) awaited.add(missing);
    }
    for (const dataset of datasets) {
      const { problems } = await this.project.profile(dataset);
      this.publish(
        dataset,
        problems.map((problem) => toDiagnostic(problem)),
      );
    }
    const shown = new Set([...this.project.openFiles, ...datasets]);
    for (const path of [...this.published.keys()].filter((each) => !shown.has(each))) {
      this.publish(path, []);
      this.published.delete(path);
    }
    this.watch(new Set([...datasets, ...awaited]));
    this.onRefreshed();
  }

  private publish(path: string, found: Diagnostic[]): void {
    const json = JSON.stringify(found);
    if (this.published.get(path) !== json) this.send(path, found);
    this.published.set(path, json);
  }

  /** Polling sees a dataset wherever it is, even before it exists, and needs nothing of the editor. */
  private watch(datasets: Set<string>): void {
    for (const path of [...this.watched].filter((each) => !datasets.has(each))) {
      unwatchFile(path);
      this.watched.delete(path);
      this.project.forgetDataset(path);
    }
    for (const path of [...datasets].filter((each) => !this.watched.has(each))) {
      watchFile(path, { interval: POLL_MS, persistent: false }, () => this.project.invalidate());
      this.watched.add(path);
      // It may have changed since it was read.
      this.project.invalidate();
    }
  }
}
