import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { replaceFile } from '../../replace-file.js';
import type { RunContext } from '../../run/context.js';
import { CloudClient } from '../client.js';
import { Jobs } from '../jobs.js';
import { Storage } from '../storage.js';

/** Rows are needed here too: to check the templates against, and to show beside the results. */
export async function downloadDataset(uri: string, context: RunContext): Promise<string> {
  const storage = new Storage(new CloudClient(context));
  const { store, folder } = new Jobs(context.workspace);
  const hash = createHash('sha256').update(uri).digest('hex').slice(0, 16);
  const path = join(folder, 'datasets', hash, basename(uri).replace(/[^\p{L}\p{N}._-]/gu, '_'));
  await store.create();
  await replaceFile(path, storage.download(uri));
  return path;
}
