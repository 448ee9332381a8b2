import { isUtf8 } from 'node:buffer';
import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { LosslessNumber } from 'lossless-json';
import { messageOf, ProblemError } from '../problem.js';
import { numberCell, parseCell, setCell } from './cells.js';
import { BATCH_ROWS } from './limits.js';
import type { RowSink } from './row-sink.js';
import type { Cell, Cells, RowBatch } from './types.js';

/** ISO 8601, with as many digits of the second as it has. */
function timestamp(count: bigint, digits: number): string {
  const perSecond = 10n ** BigInt(digits);
  const rest = ((count % perSecond) + perSecond) % perSecond;
  const whole = new Date(Number((count - rest) / perSecond) * 1000).toISOString().slice(0, -5);
  return `${whole}${`.${String(rest).padStart(digits, '0')}`.replace(/\.?0*$/, '')}Z`;
}

const parsers = {
  timestampFromMilliseconds: (count: bigint) => timestamp(count, 3),
  timestampFromMicroseconds: (count: bigint) => timestamp(count, 6),
  timestampFromNanoseconds: (count: bigint) => timestamp(count, 9),
  dateFromDays: (days: number) => new Date(days * 86_400_000).toISOString().split('T')[0],
  jsonFromBytes: (bytes?: Uint8Array) => bytes && parseCell(Buffer.from(bytes).toString()),
};

function toCell(value: unknown): Cell {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (typeof value === 'bigint') return numberCell(String(value));
  if (value == null || value instanceof LosslessNumber) return value ?? null;
  if (value instanceof Uint8Array) {
    return Buffer.from(value).toString(isUtf8(value) ? 'utf8' : 'base64');
  }
  if (Array.isArray(value)) return value.map(toCell);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, toCell(field)]));
}

/** `unscaled` is an integer, or its bytes: big-endian, in two's complement. */
function decimal(unscaled: number | bigint | Uint8Array, scale: number): Cell {
  const integer =
    unscaled instanceof Uint8Array
      ? BigInt.asIntN(unscaled.length * 8, BigInt(`0x0${Buffer.from(unscaled).toString('hex')}`))
      : BigInt(unscaled);
  const digits = String(integer < 0 ? -integer : integer).padStart(scale + 1, '0');
  const point = digits.length - scale;
  const fraction = scale > 0 ? `.${digits.slice(point)}` : '';
  return numberCell(`${integer < 0 ? '-' : ''}${digits.slice(0, point)}${fraction}`);
}

/** The shortest number that is this 32-bit float: 0.1, not 0.10000000149011612. */
function shortFloat(value: number): Cell {
  for (let digits = 1; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return toCell(short);
  }
  return null;
}

/** How a column's values become cells. It may change `element`, to have them read raw. */
function converterFor(element: SchemaElement): (value: never) => Cell {
  if (element.repetition_type === 'REPEATED') return toCell;
  if (element.type === 'FLOAT') return shortFloat;
  if (element.converted_type !== 'DECIMAL') return toCell;
  // The library would round a decimal to a double.
  element.converted_type = element.logical_type = undefined;
  return (value) => decimal(value, element.scale ?? 0);
}

async function* rowGroups(sink: RowSink): AsyncGenerator<RowBatch> {
  const file = await asyncBufferFromFile(sink.path);
  const metadata = await parquetMetadataAsync(file);
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const names = elements.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) {
    throw sink.failure('duplicate-column', `Two columns are named "${repeated}". Rename one.`);
  }
  const converters = elements.map(converterFor);

  let line = 0;
  for (const group of metadata.row_groups) {
    let records: unknown[][] = [];
    await parquetRead({
      ...{ file, metadata, compressors, parsers, utf8: false },
      rowStart: line,
      rowEnd: line + Number(group.num_rows),
      onComplete: (rows) => (records = rows),
    });
    for (const values of records) {
      const cells: Cells = {};
      names.forEach((name, at) => {
        setCell(cells, name, values[at] == null ? null : converters[at]!(values[at] as never));
      });
      sink.add(cells, ++line);
      if (line % BATCH_ROWS === 0) yield sink.take();
    }
    yield sink.take();
  }
}

/** Holds one row group in memory at a time. */
export async function* parquetRows(sink: RowSink): AsyncGenerator<RowBatch> {
  try {
    yield* rowGroups(sink);
  } catch (error) {
    if (error instanceof ProblemError || (error as NodeJS.ErrnoException).syscall) throw error;
    const message = `This is not a readable Parquet file (${messageOf(error)}).`;
    throw sink.failure('invalid-parquet', message);
  }
}
