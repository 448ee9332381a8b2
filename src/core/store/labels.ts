// Human labels: an append-only log beside the dataset. Every line stands alone and carries its
// time, so a torn line loses only itself and a merge may put the lines in any order.
import { decodeBuffer } from 'encoding-sniffer';
import { constants } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { lineRange, messageOf, problemError, type Problem } from '../problem.js';
import { readFailure } from '../text-file.js';

/** Hashes of what was judged: the response (or the pair), and the other inputs by column. */
export interface TextKey {
  response: string;
  inputs: Record<string, string>;
}

export interface LabelRecord {
  metric: string;
  /** Null takes an earlier label back. */
  label: string | number | boolean | null;
  /** From 1. With `candidate`, it only says where a label belongs once its text has changed. */
  row: number;
  candidate?: string;
  /** The start of the response, for people who read the file. */
  excerpt: string;
  at: string;
  key: TextKey;
}

export interface Labels {
  /** Oldest first. */
  records: LabelRecord[];
  problems: Problem[];
}

const BLANK_OR_CONFLICT_MARKER = /^\s*$|^([<=>|])\1{6}/;

export const labelsPath = (dataset: string): string => `${dataset}.labels.jsonl`;

function parseRecord(line: string): LabelRecord {
  const record = JSON.parse(line) as LabelRecord | null;
  const lacks = Object.entries({
    metric: typeof record?.metric === 'string',
    label: record?.label !== undefined,
    at: typeof record?.at === 'string' && !Number.isNaN(Date.parse(record.at)),
    key: typeof record?.key?.response === 'string' && record.key.inputs instanceof Object,
  }).find(([, isValid]) => !isValid);
  if (lacks) throw new Error(`It has no valid "${lacks[0]}"`);
  return record as LabelRecord;
}

/** No file is no labels. A line that cannot be read is a warning, and the others still count. */
export async function readLabels(dataset: string): Promise<Labels> {
  const file = labelsPath(dataset);
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw readFailure(file, error);
  });
  // Unlike a dataset, this is decoded leniently: a line may be torn within a character.
  const text = bytes ? decodeBuffer(bytes, { defaultEncoding: 'utf-8', maxBytes: 3 }) : '';
  const problems: Problem[] = [];
  const timed = text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (BLANK_OR_CONFLICT_MARKER.test(line)) return [];
    try {
      const record = parseRecord(line.trim());
      return { record, time: Date.parse(record.at) };
    } catch (error) {
      const message = `This line is not a whole label, so it is skipped. ${messageOf(error)}.`;
      const range = lineRange(index + 1);
      problems.push({ code: 'broken-label', severity: 'warning', file, range, message });
      return [];
    }
  });
  return { records: timed.sort((a, b) => a.time - b.time).map(({ record }) => record), problems };
}

/** The label is on the disk when this resolves. One write each lets two windows share the file. */
export async function appendLabel(dataset: string, record: LabelRecord): Promise<void> {
  const file = labelsPath(dataset);
  // A link in a cloned repository must not steer the write to another file.
  const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW = 0 } = constants;
  try {
    const handle = await open(file, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW);
    try {
      const { size } = await handle.stat();
      const tail = Buffer.from('\n\n');
      if (size > 1) await handle.read(tail, 0, 2, size - 2);
      if (tail.includes(0) && tail.some(Boolean)) throw new Error('save this file as UTF-8 first');
      const isTorn = size === 1 || !tail.toString('latin1').endsWith('\n');
      await handle.appendFile(`${isTorn ? '\n' : ''}${JSON.stringify(record)}\n`);
      await handle.datasync();
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw problemError('label-write', `The label was not saved: ${messageOf(error)}.`, { file });
  }
}
