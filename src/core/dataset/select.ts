import { parseCell, stringifyCell } from './cells.js';
import { BATCH_ROWS } from './limits.js';
import type { Cells, Row, RowSelection } from './types.js';

type Batches = AsyncIterable<Row[]> | Iterable<Row[]>;

/** The chosen rows, in dataset order. It reads no further than it must. */
export async function* selectRows(
  batches: Batches,
  selection?: RowSelection,
): AsyncGenerator<Row[]> {
  if (!selection) yield* batches;
  else if (selection.kind === 'first') yield* firstRows(batches, selection.count);
  else if (selection.kind === 'lines') yield* rowsOnLines(batches, selection.ranges);
  else if (selection.kind === 'indexes') yield* rowsAt(batches, selection.indexes);
  else yield* sampleRows(batches, selection.count, selection.seed);
}

async function* firstRows(batches: Batches, count: number): AsyncGenerator<Row[]> {
  let wanted = count;
  if (wanted <= 0) return;
  for await (const batch of batches) {
    yield batch.length <= wanted ? batch : batch.slice(0, wanted);
    if ((wanted -= batch.length) <= 0) return;
  }
}

async function* rowsOnLines(batches: Batches, ranges: [number, number][]): AsyncGenerator<Row[]> {
  const lastLine = ranges.reduce((line, [, last]) => Math.max(line, last), 0);
  for await (const batch of batches) {
    const rows = batch.filter(({ line, endLine }) =>
      ranges.some(([first, last]) => line <= last && endLine >= first),
    );
    if (rows.length > 0) yield rows;
    // Several rows may share a line, so only one that starts past the last range ends the search.
    if ((batch.at(-1)?.line ?? 0) > lastLine) return;
  }
}

async function* rowsAt(batches: Batches, indexes: number[]): AsyncGenerator<Row[]> {
  const wanted = new Set(indexes);
  for await (const batch of batches) {
    const rows = batch.filter(({ index }) => wanted.delete(index));
    if (rows.length > 0) yield rows;
    if (wanted.size === 0) return;
  }
}

/** A reservoir sample: every row is as likely as any other, and only the sample is held. */
async function* sampleRows(batches: Batches, count: number, seed: number): AsyncGenerator<Row[]> {
  const [{ mersenne }, { uniformInt }] = await Promise.all([
    import('pure-rand/generator/mersenne'),
    import('pure-rand/distribution/uniformInt'),
  ]);
  const random = mersenne(seed);
  const sample: Row[] = [];
  let seen = 0;
  for await (const batch of batches) {
    for (const row of batch) {
      const slot = seen < count ? seen : uniformInt(random, 0, seen);
      seen++;
      // A cell may be a slice that keeps its whole chunk of the file alive; a copy is not.
      if (slot < count)
        sample[slot] = { ...row, cells: parseCell(stringifyCell(row.cells)) as Cells };
    }
  }
  sample.sort((a, b) => a.index - b.index);
  for (let at = 0; at < sample.length; at += BATCH_ROWS) yield sample.slice(at, at + BATCH_ROWS);
}
