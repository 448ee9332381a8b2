import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { readText } from '../text-file.js';
import type { Workspace } from '../workspace.js';

/** Long enough that typing does not walk a big repository, and short enough to notice a new file. */
const FRESH_MS = 2000;

const listings = new Map<string, { until: number; paths: Promise<string[]> }>();

/** The project's metric, candidate and eval files, outside hidden folders and installed packages. */
export async function projectFiles({ root }: Workspace): Promise<string[]> {
  const listed = listings.get(root);
  if (listed && Date.now() < listed.until) return listed.paths;
  const paths = glob('**/*.{metric,candidate,eval}.*', {
    cwd: root,
    deep: 8,
    followSymbolicLinks: false,
    ignore: ['**/{node_modules,venv,site-packages,__pycache__}/**'],
  }).then((names) => names.sort().map((name) => join(root, name)));
  const listing = { until: Infinity, paths };
  listings.set(root, listing);
  return paths.finally(() => (listing.until = Date.now() + FRESH_MS));
}

export function forgetProjectFiles(): void {
  listings.clear();
}

export const readCurrent = async (path: string, { unsaved }: Workspace): Promise<string> =>
  unsaved?.[path] ?? readText(path);
