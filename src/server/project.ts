// The state behind every language feature. It knows paths and text, and nothing of a connection.
import { dirname } from 'node:path';
import { DatasetScans } from '../core/dataset/scans.js';
import type { DatasetProfile } from '../core/dataset/types.js';
import { checkEvaluation, type CheckResult } from '../core/files/check.js';
import type { DefinitionFile } from '../core/files/definition-file.js';
import { fileKind, isDefinitionKind } from '../core/files/kinds.js';
import { loadEvaluation, type Evaluation } from '../core/files/load.js';
import { findDefinitionFiles } from '../core/files/project-files.js';
import { isInside } from '../core/paths.js';
import type { Problem } from '../core/problem.js';
import { sourceOf } from '../core/run/context.js';
import type { Workspace } from '../core/workspace.js';
import type { EditorState } from './protocol.js';

/** One metric, candidate or eval file, checked. */
export interface Analysis {
  file: DefinitionFile;
  evaluation: Evaluation;
  profile?: DatasetProfile;
  problems: Problem[];
  parts: CheckResult['parts'];
  /** The part that this file defines. An eval file has none. */
  own?: CheckResult['parts'][number];
}

export class Project {
  private state: EditorState = {};
  private folders: string[] = [];
  private readonly texts = new Map<string, string>();
  private readonly analyses = new Map<string, Promise<Analysis | undefined>>();
  private readonly listings = new Map<string, Promise<string[]>>();
  private readonly scans = new DatasetScans(() => this.invalidate());

  /** `onChange` hears that answers may now differ, and which file was edited if one was. */
  constructor(private readonly onChange: (edited?: string) => void = () => {}) {}

  /** The metric, candidate and eval files that are open. */
  get openFiles(): string[] {
    return [...this.texts.keys()].filter((path) => isDefinitionKind(fileKind(path)));
  }

  get selectedDataset(): string | undefined {
    return this.state.selectedDataset;
  }

  setState(state: EditorState): void {
    this.state = state;
    this.invalidate();
  }

  setFolders(folders: string[]): void {
    this.folders = folders.toSorted((a, b) => b.length - a.length);
    this.invalidate();
  }

  /** With no text, the file is read from the disk again. */
  setText(path: string, text: string | undefined): void {
    if (text === undefined) this.texts.delete(path);
    else this.texts.set(path, text);
    this.invalidate(path);
  }

  /** Files were made or deleted, not just edited. */
  forgetListings(): void {
    this.listings.clear();
  }

  invalidate(edited?: string): void {
    this.analyses.clear();
    this.onChange(edited);
  }

  forgetDataset(path: string): void {
    this.scans.forget(path);
  }

  readonly listFiles = (root: string): Promise<string[]> => {
    if (!this.listings.has(root)) this.listings.set(root, findDefinitionFiles(root));
    return this.listings.get(root) as Promise<string[]>;
  };

  /** As much as is known now. The scan goes on, and reports through `onChange`. */
  profile(dataset: string): Promise<DatasetProfile> {
    return this.scans.current(sourceOf(dataset, this.workspaceOf(dataset)));
  }

  /** Computed once for all features, until something changes. */
  analyse(path: string): Promise<Analysis | undefined> {
    const analysis = this.analyses.get(path) ?? this.check(path);
    this.analyses.set(path, analysis);
    return analysis;
  }

  /** False once its file has been edited again, or closed. */
  isCurrent({ file, evaluation }: Analysis): boolean {
    return evaluation.workspace.unsaved?.[file.file] === this.texts.get(file.file);
  }

  private async check(path: string): Promise<Analysis | undefined> {
    if (!isDefinitionKind(fileKind(path))) return undefined;
    const evaluation = await loadEvaluation({ file: path }, this.workspaceOf(path), this.listFiles);
    const { root: file, dataset } = evaluation;
    if (!file) return undefined;
    const profile = dataset === undefined ? undefined : await this.profile(dataset);
    const { problems, parts } = checkEvaluation(evaluation, profile);
    const own = parts.find(({ definition }) => definition === file);
    return { file, evaluation, profile, problems, parts, own };
  }

  private workspaceOf(path: string): Workspace {
    const { selectedDataset, consented, trusted = false, settings = {} } = this.state;
    const root = this.folders.find((folder) => isInside(folder, path)) ?? dirname(path);
    const unsaved = Object.fromEntries(this.texts);
    return { root, unsaved, selectedDataset, consented, trusted, settings };
  }
}
