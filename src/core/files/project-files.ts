import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readText } from '../text-file.js';
import type { Workspace } from '../workspace.js';
import { isOwnFile } from './kinds.js';

const SKIPPED_FOLDER =
  /^(?:\..*|node_modules|bower_components|venv|site-packages|__pycache__|vendor|dist|target)$/;

/** Keeps the search quick under a huge root, such as a home folder. */
const MAX_FOLDERS = 5000;

/** The project's metric, candidate and eval files, the shallowest first. */
export async function findDefinitionFiles(root: string): Promise<string[]> {
  const found: string[] = [];
  let allowance = MAX_FOLDERS;
  for (let level = [root]; level.length > 0;) {
    allowance -= level.length;
    const listings = await Promise.all(
      level.map((folder) => readdir(folder, { withFileTypes: true }).catch(() => [])),
    );
    const next: string[] = [];
    for (const [index, entries] of listings.entries()) {
      const pathOf = (name: string) => join(level[index] as string, name);
      for (const entry of entries) {
        const { name } = entry;
        if (entry.isDirectory()) {
          if (!SKIPPED_FOLDER.test(name)) next.push(pathOf(name));
        } else if (/\.(?:metric|candidate|eval)\./i.test(name) && isOwnFile(name)) {
          found.push(pathOf(name));
        }
      }
    }
    level = next.slice(0, allowance);
  }
  return found;
}

/** Long enough that typing does not search a big repository, and short enough to notice a new file. */
const FRESH_MS = 2000;

const listings = new Map<string, Promise<string[]>>();

export function recentDefinitionFiles(root: string): Promise<string[]> {
  const forgetSoon = () => setTimeout(() => listings.delete(root), FRESH_MS).unref();
  if (!listings.has(root)) listings.set(root, findDefinitionFiles(root).finally(forgetSoon));
  return listings.get(root) as Promise<string[]>;
}

export const readCurrent = async (path: string, { unsaved }: Workspace): Promise<string> =>
  unsaved?.[path] ?? readText(path);
