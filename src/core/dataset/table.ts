// What CSV and workbooks share: records of text, one of which is the header.
import type { Position } from '../problem.js';
import { setCell } from './cells.js';
import type { RowSink } from './row-sink.js';
import type { Cells, Locate } from './types.js';

/** The header is looked for among this many records. */
export const HEAD_RECORDS = 50;

const USUAL_COLUMN =
  /^(?:prompt|response|reference|prediction|source|context|question|query|answer|input|output|text)$/i;

const isFilled = (field: string): boolean => field.trim() !== '';

export const isBlank = (fields: string[]): boolean => !fields.some(isFilled);

/** The index of the header: the first record that is not blank or part of a title. */
export function findHeader(records: string[][]): number {
  const widths = records.map((fields) => fields.filter(isFilled).length);
  const first = widths.findIndex((width) => width > 0);
  const widest = Math.max(...widths);
  for (let index = first; index >= 0 && index < records.length; index++) {
    const fields = records[index]!;
    const width = widths[index]!;
    if (width === 0) continue;
    if (fields.some((field) => USUAL_COLUMN.test(field.trim()))) return index;
    // pandas writes its index as a first column with no name.
    if (widest === 2 && fields.length === 2 && !isFilled(fields[0]!)) return index;
    if (width === 1 || fields[0]!.startsWith('#')) continue;
    // Notes such as "Exported by, Ana" are narrower than the table, and a blank row follows them.
    const next = widths.findIndex((other, at) => at > index && other > width);
    const isNote = next > 0 && widths[next - 1] === 0 && namesColumns(records[next]!);
    if (!isNote) return index;
  }
  return first;
}

const namesColumns = (fields: string[]): boolean =>
  fields.filter(isFilled).every((field) => /^\s*[\p{L}_][^\n.?!]{0,60}$/u.test(field));

export class Table {
  private readonly names: string[];
  private readonly named: boolean[];

  /** `positions` are those of the header's cells. */
  constructor(
    private readonly sink: RowSink,
    header: string[],
    private readonly positions: Position[],
  ) {
    this.named = header.map(isFilled);
    const seen = new Map<string, number>();
    this.names = header.map((field, index) => {
      let name = field.trim() || `column_${index + 1}`;
      while (!this.named[index] && header.includes(name)) name += '_';
      const earlier = seen.get(name);
      if (earlier !== undefined) {
        const message = `Columns ${earlier + 1} and ${index + 1} are both named "${name}". Rename one.`;
        throw sink.failure('duplicate-column', message, positions[index]);
      }
      seen.set(name, index);
      return name;
    });
  }

  add(fields: string[], line: number, endLine = line): void {
    const { names, named } = this;
    if (fields.length > names.length && !isBlank(fields.slice(named.lastIndexOf(true) + 1))) {
      const message =
        `This row has ${fields.length} cells, but the header on line ${this.positions[0]!.line} ` +
        `has ${names.length}. Put double quotes around a cell that holds the separator.`;
      return this.sink.brokenRow('extra-cells', message, line);
    }
    const cells: Cells = {};
    for (let index = 0; index < Math.min(fields.length, names.length); index++) {
      const field = fields[index]!;
      if (named[index] || isFilled(field)) setCell(cells, names[index]!, field);
    }
    this.sink.add(cells, line, endLine);
  }

  readonly locate: Locate = (_row, [name]) =>
    this.positions[this.names.indexOf(name!)] ?? this.positions[0]!;
}

export function noteTitle(sink: RowSink, line: number): void {
  sink.notice('hint', 'title-skipped', 'This line is read as a title, not as a row.', line);
}
