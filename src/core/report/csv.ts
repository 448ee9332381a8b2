import Papa from 'papaparse';
import { cellAt, cellText } from '../dataset/cells.js';
import type { StoredRun } from '../store/stored-run.js';
import { recordColumns, records } from './records.js';

/** What a spreadsheet would run as a formula. A plain signed number is left alone. */
const FORMULA = /^(?![+-]\d*\.?\d+(e[+-]?\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r])/i;

const lines = (rows: string[][]) => `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;

export async function* write(runs: StoredRun[]): AsyncGenerator<string> {
  const columns = recordColumns(runs);
  // Excel reads UTF-8 only after a byte-order mark.
  yield `\ufeff${lines([columns])}`;
  for await (const batch of records(runs)) {
    yield lines(batch.map((record) => columns.map((it) => cellText(cellAt(record, [it]) ?? ''))));
  }
}
