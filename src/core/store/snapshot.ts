// The rows of a run, one `[index, line, endLine, cells]` a line, in a file named by their hash.
import { createHash, randomUUID } from 'node:crypto';
import { rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseCell, stringifyCell } from '../dataset/cells.js';
import type { Cells, Row } from '../dataset/types.js';
import { problemError } from '../problem.js';
import { forEachLine, LogWriter, readLog } from './log.js';

export const snapshotPath = (folder: string, fingerprint: string): string =>
  join(folder, `${fingerprint}.jsonl`);

const rowLine = ({ index, line, endLine, cells }: Row) =>
  `[${index},${line},${endLine},${stringifyCell(cells)}]\n`;

export function parseRow(text: string): Row {
  const [index, line, endLine, cells] = parseCell(text) as [number, number, number, Cells];
  return { index, line, endLine, cells };
}

const sizeOf = async (path: string): Promise<number | undefined> =>
  (await stat(path).catch(() => undefined))?.size;

export class SnapshotWriter {
  private readonly log: LogWriter;
  private readonly hash = createHash('sha256');
  private size = 0;

  constructor(private readonly folder: string) {
    this.log = new LogWriter(join(folder, `${randomUUID()}.partial`));
  }

  add(rows: Row[]): void {
    const bytes = Buffer.from(rows.map(rowLine).join(''));
    this.log.append(bytes);
    this.hash.update(bytes);
    this.size += bytes.length;
  }

  /** Keeps the rows, unless a whole copy is there already, and gives their fingerprint. */
  async keep(): Promise<string> {
    this.log.close();
    const fingerprint = this.hash.digest('hex').slice(0, 32);
    const path = snapshotPath(this.folder, fingerprint);
    if ((await sizeOf(path)) !== this.size) await rename(this.log.path, path);
    return fingerprint;
  }

  /** Removes whatever was not kept. */
  async close(): Promise<void> {
    this.log.close();
    await rm(this.log.path, { force: true });
  }
}

/** A row's index in its dataset, and its cells as `stringifyCell` wrote them. */
export function splitRow(line: string): { index: number; text: string } {
  return { index: parseInt(line.slice(1)), text: line.slice(line.indexOf('{'), -1) };
}

export const readSnapshot = (path: string, rowCount: number): AsyncGenerator<Row[]> =>
  readSnapshotAs(parseRow, path, rowCount);

export async function* readSnapshotAs<Read>(
  read: (line: string) => Read,
  path: string,
  rowCount: number,
): AsyncGenerator<Read[]> {
  let count = 0;
  for await (const { bytes } of readLog(path)) {
    const rows: Read[] = [];
    forEachLine(bytes, (start, end) => rows.push(read(bytes.toString('utf8', start, end))));
    count += rows.length;
    yield rows;
  }
  if (count !== rowCount) throw missingRows(path);
}

export const missingRows = (file: string) =>
  problemError('store-damaged', 'The stored rows of this run were removed. Run it again.', {
    file,
  });
