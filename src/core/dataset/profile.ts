import type { Position, Problem } from '../problem.js';
import { cellText, isCells, structured } from './cells.js';
import { isChat } from './chat.js';
import type { Cell, Cells, CellType, Column, DatasetProfile, Row, RowBatch } from './types.js';

const MAX_COLUMNS = 5000;
const MAX_FIELDS = 200;
const MAX_FIELDS_IN_ALL = 2000;
const MAX_FIELD_DEPTH = 6;
const EXAMPLE_COUNT = 3;
const EXAMPLE_LENGTH = 120;
/** A column with few distinct values stops being searched for more after this many cells. */
const EXAMPLE_SEARCH = 200;

interface Tally {
  column: Omit<Column, 'fields'>;
  path: string[];
  fields: Map<string, Tally>;
}

function typeOf(cell: Cell): CellType {
  if (typeof cell === 'string') return 'text';
  if (typeof cell === 'boolean') return 'boolean';
  if (Array.isArray(cell)) return isChat(cell) ? 'messages' : 'list';
  return isCells(cell) ? 'object' : 'number';
}

function shorten(text: string): string {
  if (text.length <= EXAMPLE_LENGTH) return [...text].join('');
  // Joining copies the characters, so the example does not keep a large cell alive.
  return `${[...text.slice(0, EXAMPLE_LENGTH)].slice(0, -1).join('')}…`;
}

function toColumns(tallies: Map<string, Tally>): Column[] {
  return [...tallies.values()].map(({ column, fields }) => ({
    ...column,
    types: [...column.types],
    examples: [...column.examples],
    fields: toColumns(fields),
  }));
}

/** Gathers what the editor and the checker know of a dataset, in bounded memory. */
export class Profiler {
  private readonly columns = new Map<string, Tally>();
  /** The columns and fields that no row has lacked so far. */
  private alwaysFilled: Tally['column'][] = [];
  private rowCount = 0;
  private fieldCount = 0;
  private firstLine?: number;
  private hasMoreColumns = false;
  private locate: RowBatch['locate'];

  constructor(private readonly path: string) {}

  add(rows: RowBatch): void {
    this.locate = rows.locate;
    for (const row of rows) {
      this.firstLine ??= row.line;
      this.count(row.cells, row);
      this.rowCount++;
      if (this.alwaysFilled.some(this.isLacking)) {
        for (const column of this.alwaysFilled.filter(this.isLacking)) {
          column.firstMissingLine = row.line;
        }
        this.alwaysFilled = this.alwaysFilled.filter((column) => !this.isLacking(column));
      }
    }
    this.locate = undefined;
  }

  profile(complete: boolean): DatasetProfile {
    const { path, rowCount } = this;
    const message = `Only the first ${MAX_COLUMNS} columns can be used.`;
    const problems: Problem[] = this.hasMoreColumns
      ? [{ code: 'many-columns', severity: 'warning', message, file: path }]
      : [];
    return { path, rowCount, columns: toColumns(this.columns), complete, problems };
  }

  private readonly isLacking = (column: Tally['column']) => column.filled < this.rowCount;

  private count(cells: Cells, row: Row, holder?: Tally): void {
    const tallies = holder?.fields ?? this.columns;
    for (const name in cells) {
      const tally = tallies.get(name) ?? this.open(name, row, holder);
      const cell = cells[name];
      if (!tally || cell == null) continue;
      const { column } = tally;
      const value = structured(cell);
      const valueType = typeOf(value);
      const type = typeof cell === 'string' && valueType !== 'messages' ? 'text' : valueType;
      if (!column.types.includes(type)) column.types.push(type);
      if (++column.filled <= EXAMPLE_SEARCH && column.examples.length < EXAMPLE_COUNT) {
        const example = shorten(cellText(cell));
        if (example && !column.examples.includes(example)) column.examples.push(example);
      }
      if (valueType === 'object' && tally.path.length < MAX_FIELD_DEPTH) {
        this.count(value as Cells, row, tally);
      } else if (valueType === 'object' || Array.isArray(value)) {
        column.moreFields = true;
      }
    }
  }

  private open(name: string, row: Row, holder?: Tally): Tally | undefined {
    if (!holder && this.columns.size >= MAX_COLUMNS) {
      this.hasMoreColumns = true;
      return undefined;
    }
    if (holder && (holder.fields.size >= MAX_FIELDS || this.fieldCount >= MAX_FIELDS_IN_ALL)) {
      holder.column.moreFields = true;
      return undefined;
    }
    const path = [...(holder?.path ?? []), name];
    const from = row.derived?.columns.includes(path[0]!) ? row.derived.from : undefined;
    const definedAt: Position = this.locate?.(row, from?.split('.') ?? path) ?? {
      line: row.line,
      column: 1,
    };
    const column: Tally['column'] = { name, types: [], filled: 0, examples: [], definedAt };
    if (from && !holder) column.derivedFrom = from;
    if (this.rowCount === 0) this.alwaysFilled.push(column);
    else column.firstMissingLine = this.firstLine;

    const tally = { column, path, fields: new Map<string, Tally>() };
    (holder?.fields ?? this.columns).set(name, tally);
    if (holder) this.fieldCount++;
    return tally;
  }
}
