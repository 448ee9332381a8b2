import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const parent = realpathSync(mkdtempSync(join(tmpdir(), 'evalpad-')));
process.once('exit', () => rmSync(parent, { recursive: true, force: true, maxRetries: 3 }));

/** A new folder that holds the given files (relative path to content), removed on exit. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(parent, 'project-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
