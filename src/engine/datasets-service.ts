import { stat } from 'node:fs/promises';
import { datasetExtension, isBinaryDataset } from '../core/dataset/kinds.js';
import { readCurrent } from '../core/files/project-files.js';
import { sourceOf } from '../core/run/context.js';
import { spellingOf } from '../core/template/tokens.js';
import type { EngineContext } from './context.js';

export interface ListedDataset {
  path: string;
  rowCount?: number;
}

/** Shared among the files. One that is over its share is read once the user shows an interest. */
const QUICK_READ_BYTES = 8_000_000;
const LEAST_SHARE = 64_000;

export const datasetsService = (context: EngineContext) => ({
  /** Counts the rows of small files, and leaves out JSON that holds no rows. */
  async listDatasets(paths: string[]): Promise<ListedDataset[]> {
    const listed: ListedDataset[] = [];
    const share = Math.max(LEAST_SHARE, QUICK_READ_BYTES / paths.length);
    for (const path of paths) {
      const size = (await stat(path).catch(() => undefined))?.size;
      if (size === undefined) continue;
      if (size > share || isBinaryDataset(path)) {
        listed.push({ path });
        continue;
      }
      const workspace = await context.workspace(path);
      const { rowCount } = await context.scans.complete(sourceOf(path, workspace));
      // Any JSON object reads as one row, and most are settings.
      const isData =
        datasetExtension(path) !== '.json' ||
        rowCount > 1 ||
        (rowCount === 1 && /^\s*\[/.test(await readCurrent(path, workspace)));
      if (isData) listed.push({ path, rowCount });
    }
    return listed;
  },

  placeholderFor: (names: string[]) => `{${names.map(spellingOf).join('.')}}`,

  /** What is known as soon as the first rows are read, or else at the end of the scan. */
  async datasetProfile(path: string, until: 'current' | 'complete') {
    return context.scans[until](await context.source(path));
  },
});
