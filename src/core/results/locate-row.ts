import { stringifyCell } from '../dataset/cells.js';
import { readRows } from '../dataset/read.js';
import type { DatasetSource, Row } from '../dataset/types.js';

/** The line on which a stored row now starts. Undefined when it has been edited or removed. */
export async function locateRow(source: DatasetSource, stored: Row): Promise<number | undefined> {
  const wanted = stringifyCell(stored.cells);
  let line: number | undefined;
  for await (const rows of readRows(source, { onProblem: () => {} })) {
    for (const row of rows) {
      if (stringifyCell(row.cells) === wanted) line = row.line;
      // Of rows that are alike, the one at its old place or the last before it.
      if (line !== undefined && row.index >= stored.index) return line;
    }
  }
  return line;
}
