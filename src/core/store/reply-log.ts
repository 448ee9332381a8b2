// A log of replies has one writer and one model. Its first line names the model, and each later one
// is `[key, time, reply]`. Beside a large log lie the places of its lines, to spare reading it again.
import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../replace-file.js';
import { forEachLine, readLog } from './log.js';
import { LENGTH, OFFSET, ROW } from './reply-index.js';

const KEY_LENGTH = 32;
const KEY_START = '["'.length;
const TIME_START = KEY_START + KEY_LENGTH + '",'.length;
const TIME_LENGTH = 16;
/** As many hexadecimal digits as a number holds exactly. */
const HASH_LENGTH = 13;
const WORTH_REMEMBERING_BYTES = 1 << 20;

/** The key under which the reply to any JSON value is stored. */
export const replyKey = (identity: unknown): string =>
  createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, KEY_LENGTH);

export const hashOf = (key: string): number => parseInt(key.slice(0, HASH_LENGTH), 16);

export const newLogPath = (folder: string): string => join(folder, `${randomUUID()}.jsonl`);

const placesPath = (log: string) => `${log}.places`;

export async function logsIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

export async function removeLog(log: string): Promise<void> {
  await rm(placesPath(log), { force: true });
  await rm(log, { force: true });
}

/** Empty if the first line is torn. */
export async function modelOf(log: string): Promise<string> {
  for await (const { bytes } of readLog(log)) {
    const header = /^\{"model":("(?:[^"\\]|\\["\\])*")\}\n/.exec(bytes.toString('utf8', 0, 2048));
    return header ? (JSON.parse(header[1]!) as string) : '';
  }
  return '';
}

/** The places of a log's replies, as rows for a ReplyIndex. Damaged lines are left out. */
export async function placesIn(log: string): Promise<Float64Array> {
  const known = await rememberedPlaces(log);
  const endOf = (rows: Float64Array) => (rows.at(OFFSET - ROW) ?? 0) + (rows.at(LENGTH - ROW) ?? 0);
  const later: number[] = [];
  for await (const { bytes, offset } of readLog(log, endOf(known))) {
    forEachLine(bytes, (start, end) => {
      const head = bytes.toString('latin1', start, start + TIME_START + TIME_LENGTH);
      const hash = hashOf(head.slice(KEY_START));
      const time = parseInt(head.slice(TIME_START));
      if (hash >= 0 && time > 0) later.push(hash, time, offset + start, end + 1 - start, 0);
    });
  }
  if (later.length === 0) return known;
  const rows = new Float64Array(known.length + later.length);
  rows.set(known);
  rows.set(later, known.length);
  if (endOf(rows) - endOf(known) > WORTH_REMEMBERING_BYTES) await remember(log, rows);
  return rows;
}

async function rememberedPlaces(log: string): Promise<Float64Array> {
  const bytes = await readFile(placesPath(log)).catch(() => new Uint8Array());
  const rows = Math.floor(bytes.length / Float64Array.BYTES_PER_ELEMENT / ROW);
  return new Float64Array(bytes.buffer, bytes.byteOffset, rows * ROW);
}

/** The places only save time, so a disk that is full or read-only does without them. */
async function remember(log: string, rows: Float64Array): Promise<void> {
  await replaceFile(placesPath(log), new Uint8Array(rows.buffer)).catch(() => {});
}
