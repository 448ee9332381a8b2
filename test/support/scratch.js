import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const parent = realpathSync(mkdtempSync(join(tmpdir(), 'evalpad-')));
process.once('exit', () => rmSync(parent, { recursive: true, force: true, maxRetries: 3 }));

/** `files` holds content by relative path. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A new folder that holds the given files, removed on exit. */
export const scratchFolder = (files = {}) =>
  writeFiles(mkdtempSync(join(parent, 'project-')), files);

export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const parseJsonl = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
