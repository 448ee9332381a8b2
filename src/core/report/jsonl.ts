import { stringifyCell } from '../dataset/cells.js';
import type { StoredRun } from '../store/stored-run.js';
import { records } from './records.js';

export async function* write(runs: StoredRun[]): AsyncGenerator<string> {
  for await (const batch of records(runs)) {
    yield batch.map((record) => `${stringifyCell(record)}\n`).join('');
  }
}
