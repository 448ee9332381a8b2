import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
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

  async readManifest(): Promise<RunManifest> {
    const manifest = JSON.parse(await readFile(this.manifestPath, 'utf8')) as RunManifest;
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
}
