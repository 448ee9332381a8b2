import { readFile, stat } from 'node:fs/promises';
import { format as formatNumber } from 'numfmt';
import readWorkbook from 'read-excel-file/node';
import { messageOf } from '../problem.js';
import { findHeader, hasUsualColumn, HEAD_RECORDS, isBlank, isFilled } from './header.js';
import { BATCH_ROWS, MAX_WORKBOOK_BYTES } from './limits.js';
import { RowSink } from './row-sink.js';
import { noteTitle, Table } from './table.js';
import type { RowBatch } from './types.js';
import { readMarks, type RowMarks } from './workbook-marks.js';

const UNMARKED: RowMarks = { formats: [], errors: [] };

/** Excel stores 0.1 + 0.2 to 17 digits, and shows 15. */
const shownNumber = (stored: string): string =>
  /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));

/** A sheet shows 0.5 as `50%`, or 7 as `007`, and that is what its author typed. */
function formatted(field: string, format: string | undefined): string {
  // Dates have a spelling of their own by now, and a double would lose a long integer's digits.
  if (!format || !field || !(Math.abs(Number(field)) <= Number.MAX_SAFE_INTEGER)) return field;
  const shown = formatNumber(format, Number(field), { throws: false, invalid: '' });
  return shown.trim() || field;
}

/** Every cell is text, so that a sheet scores as the CSV saved from it does. */
function fieldOf(value: unknown): string {
  if (typeof value === 'string') return value.replace(/\r\n?/g, '\n');
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (!(value instanceof Date)) return '';
  // A time is stored as a fraction of a day, which can fall just short of its second.
  const moment = new Date(Math.round(value.getTime() / 1000) * 1000);
  const [day, time] = moment.toISOString().slice(0, -5).split('T') as [string, string];
  // A time of day falls on the workbook's day zero, which is in 1904 on older Macs.
  if (day < '1900' || (day === '1904-01-01' && time !== '00:00:00')) return time;
  return time === '00:00:00' ? day : `${day} ${time}`;
}

async function readBytes(sink: RowSink): Promise<Buffer> {
  if ((await stat(sink.path)).size > MAX_WORKBOOK_BYTES) {
    const message = `This workbook is over the limit of ${MAX_WORKBOOK_BYTES / 1e6} MB.`;
    throw sink.failure('workbook-too-large', `${message} Save it as CSV UTF-8.`);
  }
  return readFile(sink.path);
}

async function readSheets(sink: RowSink, bytes: Buffer) {
  try {
    return await readWorkbook(bytes, { trim: false, parseNumber: shownNumber });
  } catch (error) {
    const advice = 'Save it as .xlsx with no password, or as CSV UTF-8.';
    const message = `This is not a readable workbook (${messageOf(error)}). ${advice}`;
    throw sink.failure('invalid-workbook', message);
  }
}

/** A cover sheet may come first, so the header decides which sheet holds the dataset. */
async function chooseSheet(sink: RowSink, bytes: Buffer) {
  const sheets = (await readSheets(sink, bytes))
    .filter(({ data }) => data.length > 0)
    .map(({ sheet: name, data }) => {
      const head = data.slice(0, HEAD_RECORDS).map((values) => values.map(fieldOf));
      const header = findHeader(head);
      return { name, data, header, names: head[header]?.filter(isFilled) ?? [] };
    });
  const chosen =
    sheets.find(({ names }) => hasUsualColumn(names)) ??
    sheets.find(({ names }) => names.length > 1) ??
    sheets[0];
  if (sheets.length > 1) {
    const unread = sheets.filter((sheet) => sheet !== chosen).map(({ name }) => `"${name}"`);
    const message = `Only the sheet "${chosen!.name}" is read, not ${unread.join(', ')}.`;
    sink.notice('warning', 'sheets-skipped', `${message} Save another as a file of its own.`);
  }
  return chosen;
}

/** Where the rows are, and the first line that is read otherwise than as it is stored. */
export async function workbookLayout(path: string) {
  const sink = new RowSink(path, {});
  const bytes = await readBytes(sink);
  const sheet = await chooseSheet(sink, bytes);
  if (!sheet) return undefined;
  const { name, data, header } = sheet;
  const marks = readMarks(bytes, name);
  const index = data.findIndex(
    (values, i) =>
      i > header &&
      (marks.has(i + 1) ||
        isBlank(values.map(fieldOf)) ||
        values.some((value) => typeof value === 'boolean')),
  );
  return { name, header, respelledLine: index < 0 ? undefined : index + 1 };
}

export async function* workbookRows(sink: RowSink): AsyncGenerator<RowBatch> {
  const bytes = await readBytes(sink);
  const sheet = await chooseSheet(sink, bytes);
  if (!sheet) return;
  const { name, data, header } = sheet;
  const marks = readMarks(bytes, name);
  let table: Table | undefined;
  for (const [index, values] of data.entries()) {
    const line = index + 1;
    const { formats, errors } = marks.get(line) ?? UNMARKED;
    const fields = values.map((value, at) => formatted(fieldOf(value), formats[at]));
    if (line % BATCH_ROWS === 0) yield sink.take(table?.locate);
    if (isBlank(fields)) continue;
    if (table) {
      table.add(fields, line, line, errors);
    } else if (index >= header) {
      const positions = fields.map((_, at) => ({ line, column: at + 1 }));
      table = new Table(sink, fields, positions);
    } else {
      noteTitle(sink, line);
    }
  }
  yield sink.take(table?.locate);
}
