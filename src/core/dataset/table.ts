// What CSV and workbooks share: records of text, one of which is the header.
import type { Position } from '../problem.js';
import { setCell } from './cells.js';
import { isBlank, isFilled } from './header.js';
import type { RowSink } from './row-sink.js';
import type { Cells, Locate } from './types.js';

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
    const given = new Set(header.map((field) => field.trim()));
    const seen = new Map<string, number>();
    this.names = header.map((field, index) => {
      let name = field.trim() || `column_${index + 1}`;
      while (!this.named[index] && given.has(name)) name += '_';
      const earlier = seen.get(name);
      if (earlier !== undefined) {
        const message = `Columns ${earlier + 1} and ${index + 1} are both named "${name}". Rename one.`;
        throw sink.failure('duplicate-column', message, positions[index]);
      }
      seen.set(name, index);
      return name;
    });
  }

  /** `absent` are the indexes of fields that hold no value, which is not the same as empty text. */
  add(fields: string[], line: number, endLine = line, absent?: number[]): void {
    const { names, named } = this;
    if (fields.length > names.length && !isBlank(fields.slice(named.lastIndexOf(true) + 1))) {
      const message =
        `This row has ${fields.length} cells, but the header on line ${this.positions[0]!.line} ` +
        `has ${names.length}. Put double quotes around a cell that holds the separator.`;
      return this.sink.brokenRow('extra-cells', message, line);
    }
    const cells: Cells = {};
    for (let index = 0; index < Math.min(fields.length, names.length); index++) {
      if (absent?.includes(index)) continue;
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
