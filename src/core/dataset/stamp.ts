import { statSync } from 'node:fs';

/** Differs for each version of a file. */
export function stampOf(path: string): string {
  try {
    // Synchronous, so that calls take effect in the order that they were made.
    const { mtimeMs, ctimeMs, size, ino } = statSync(path);
    return `${mtimeMs} ${ctimeMs} ${size} ${ino}`;
  } catch {
    return 'unreadable';
  }
}
