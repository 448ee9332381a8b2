import { join } from 'node:path';
import type { Workspace } from '../workspace.js';

export const STORE_NAME = '.evalpad';

export const storeFolder = ({ root, store }: Pick<Workspace, 'root' | 'store'>): string =>
  store ?? join(root, STORE_NAME);
