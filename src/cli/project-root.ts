import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isInside } from '../core/paths.js';
import { STORE_NAME } from '../core/store/folder.js';

const MARKERS = [STORE_NAME, '.git'];

/**
 * The nearest folder, up from the file, that has a store or a repository; else the working folder
 * if the file is in it; else the file's own.
 */
export function projectRoot(file: string | undefined): string {
  const start = file ? dirname(file) : process.cwd();
  // A marker in the home folder would make everything that the user owns part of the project.
  for (
    let folder = start;
    ![homedir(), dirname(folder)].includes(folder);
    folder = dirname(folder)
  ) {
    if (MARKERS.some((marker) => existsSync(join(folder, marker)))) return folder;
  }
  return isInside(process.cwd(), start) ? process.cwd() : start;
}
