import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ProblemError, problemError, type Problem } from '../problem.js';
import type { Workspace } from '../workspace.js';
import { STORE_NAME, storeFolder } from './folder.js';
import { holdsTrackedFiles } from './git.js';
import { ReplyCache } from './reply-cache.js';
import { writeFailure } from './log.js';
import type { RunManifest } from './manifest.js';
import { RunFolder } from './run-folder.js';
import { snapshotPath } from './snapshot.js';
import { StoredRun } from './stored-run.js';

const FORMAT_VERSION = 1;
/** Rows that no run refers to yet may be waiting for the user to confirm one. */
const UNCLAIMED_ROWS_MS = 3_600_000;

const namesIn = (folder: string) => readdir(folder).catch((): string[] => []);

const damageIn = (error: unknown): Problem | undefined =>
  error instanceof ProblemError
    ? error.problems.find(({ code }) => code === 'run-damaged')
    : undefined;

/** A project's runs, their rows and the reply cache. Nothing is deleted unasked. */
export class Store {
  readonly folder: string;
  readonly cacheFolder: string;
  readonly rowsFolder: string;
  readonly runsFolder: string;

  constructor(workspace: Pick<Workspace, 'root' | 'store'>) {
    this.folder = storeFolder(workspace);
    this.cacheFolder = join(this.folder, 'cache');
    this.rowsFolder = join(this.folder, 'rows');
    this.runsFolder = join(this.folder, 'runs');
  }

  /** Makes the folder ready to be written to. */
  async create(): Promise<void> {
    if (await this.exists()) return;
    try {
      await mkdir(this.folder, { recursive: true });
      // A folder of the user's, named with --store, keeps its own ignore rules.
      if (basename(this.folder) === STORE_NAME || (await namesIn(this.folder)).length === 0) {
        await writeFile(join(this.folder, '.gitignore'), '*\n');
      }
      await writeFile(join(this.folder, 'format-version'), `${FORMAT_VERSION}\n`);
    } catch (error) {
      throw writeFailure(this.folder, error);
    }
  }

  /** A pull request could forge verdicts in a store that git tracks, so none is reused from it. */
  isTracked(): Promise<boolean> {
    return holdsTrackedFiles(this.folder);
  }

  /** An `empty` cache knows only what is put in it from now on. */
  async openCache({ folder = this.cacheFolder, empty = false } = {}): Promise<ReplyCache> {
    await this.create();
    return ReplyCache.open(folder, { trusted: !empty && !(await this.isTracked()) });
  }

  /** Newest first. A run that cannot be read is left out, and told to `onDamaged`. */
  async listRuns(onDamaged?: (problem: Problem) => void): Promise<RunManifest[]> {
    const runs: RunManifest[] = [];
    for (const id of await this.runIds()) {
      try {
        runs.push(await this.runFolder(id).readManifest());
      } catch (error) {
        // A folder has no manifest for an instant while its run starts, or is deleted.
        const damage = damageIn(error);
        if (damage) onDamaged?.({ ...damage, severity: 'warning' });
      }
    }
    return runs.sort((a, b) => b.startedAt.localeCompare(a.startedAt) || a.id.localeCompare(b.id));
  }

  /** By its id, by its name (the newest that has it), or by the start or end of one run's id. */
  async findRun(reference: string): Promise<RunManifest> {
    if ((await this.runIds()).includes(reference)) return this.runFolder(reference).readManifest();
    const runs = await this.listRuns();
    const group = runs.find(({ name }) => name === reference)?.group;
    const matches = runs.filter((run) =>
      group
        ? run.group === group && run.name === reference
        : run.id.startsWith(reference) || run.id.endsWith(reference),
    );
    const [match, other] = matches;
    if (match && !other) return match;
    const cause = match
      ? `"${reference}" could be any of ${matches.map(({ id }) => id).join(', ')}.`
      : `There is no run "${reference}" here.`;
    throw problemError('unknown-run', cause, { file: this.folder, subject: reference });
  }

  async openRun(reference: string): Promise<StoredRun> {
    const manifest = await this.findRun(reference);
    const snapshot = snapshotPath(this.rowsFolder, manifest.fingerprint);
    const run = new StoredRun(this.runFolder(manifest.id), snapshot, manifest);
    await run.refresh();
    return run;
  }

  async renameRun(reference: string, name: string): Promise<void> {
    const manifest = await this.stoppedRun(reference);
    await this.runFolder(manifest.id).writeManifest({ ...manifest, name: name || undefined });
  }

  async deleteRun(reference: string): Promise<void> {
    const run = await this.stoppedRun(reference).catch((error: unknown) => {
      if (!damageIn(error)) throw error;
      return { id: reference };
    });
    await this.remove([run]);
  }

  /** Deletes all but the newest `keep` runs; named ones stay too. Gives the ids that went. */
  async prune(keep: number): Promise<string[]> {
    const old = (await this.listRuns()).slice(keep);
    const pruned = old.filter(({ name, status }) => !name && status !== 'running');
    await this.remove(pruned);
    return pruned.map(({ id }) => id);
  }

  runFolder(id: string): RunFolder {
    if (!/^[\w-]+$/.test(id)) throw problemError('unknown-run', `"${id}" is not a run's id.`);
    return new RunFolder(join(this.runsFolder, id));
  }

  async stoppedRun(reference: string): Promise<RunManifest> {
    const manifest = await this.findRun(reference);
    if (manifest.status !== 'running') return manifest;
    throw problemError('run-in-progress', 'This run is still going. Let it end, or cancel it.');
  }

  private async runIds(): Promise<string[]> {
    if (!(await this.exists())) return [];
    return (await namesIn(this.runsFolder)).filter((name) => /^[\w-]+$/.test(name));
  }

  private async exists(): Promise<boolean> {
    const file = join(this.folder, 'format-version');
    const version = Number(await readFile(file, 'utf8').catch(() => ''));
    if (version <= FORMAT_VERSION) return version > 0;
    const message = `This store has format ${version}, from a newer Evalpad. Upgrade to open it.`;
    throw problemError('store-version', message, { file });
  }

  private async remove(runs: { id: string; fingerprint?: string }[]): Promise<void> {
    for (const { id } of runs) await rm(this.runFolder(id).path, { recursive: true, force: true });
    const pathOf = ({ fingerprint = '' }) => snapshotPath(this.rowsFolder, fingerprint);
    const released = new Set(runs.map(pathOf));
    const damaged: Problem[] = [];
    const used = new Set((await this.listRuns((problem) => damaged.push(problem))).map(pathOf));
    // Any of the rows may be those of a run that cannot be read just now.
    if (damaged.length > 0) return;
    for (const name of await namesIn(this.rowsFolder)) {
      const path = join(this.rowsFolder, name);
      if (used.has(path) || !/^[\da-f-]{32,36}\.(jsonl|partial)$/.test(name)) continue;
      const unclaimed = Date.now() - (await stat(path)).mtimeMs > UNCLAIMED_ROWS_MS;
      if (unclaimed || released.has(path)) await rm(path, { force: true });
    }
  }
}
