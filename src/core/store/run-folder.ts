import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf, problemError } from '../problem.js';
import { replaceFile } from '../replace-file.js';
import { writeFailure } from './log.js';
import type { RunManifest } from './manifest.js';

/** A running process rewrites its manifest far more often than this. */
const SILENCE_MS = 120_000;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The files of one run. */
export class RunFolder {
  readonly resultsPath: string;
  private readonly manifestPath: string;

  constructor(readonly path: string) {
    this.resultsPath = join(path, 'results.jsonl');
    this.manifestPath = join(path, 'manifest.json');
  }

  /** Throws `unknown-run` where there is none, and `run-damaged` where it cannot be read. */
  async readManifest(): Promise<RunManifest> {
    const manifest = await this.parseManifest();
    if (manifest.status !== 'running') return manifest;
    const silence = Date.now() - (await stat(this.manifestPath)).mtimeMs;
    if (isAlive(manifest.pid) && silence < SILENCE_MS) return manifest;
    return { ...manifest, status: 'interrupted' };
  }

  async writeManifest(manifest: RunManifest): Promise<void> {
    const text = JSON.stringify(manifest);
    try {
      await replaceFile(this.manifestPath, text, { flush: manifest.status !== 'running' });
    } catch (error) {
      throw writeFailure(this.manifestPath, error);
    }
  }

  private async parseManifest(): Promise<RunManifest> {
    const [file, id] = [this.manifestPath, basename(this.path)];
    try {
      const manifest = JSON.parse(await readFile(file, 'utf8')) as RunManifest;
      if (manifest.id !== id || !manifest.plan) throw new Error('it does not describe this run');
      return manifest;
    } catch (error) {
      if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) {
        throw problemError('unknown-run', `There is no run "${id}" here.`, { subject: id });
      }
      const advice = 'Its replies are still cached: run it again, and delete this run.';
      const message = `Run ${id} cannot be read (${messageOf(error)}). ${advice}`;
      throw problemError('run-damaged', message, { file, subject: id });
    }
  }
}
