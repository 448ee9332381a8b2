import type { LosslessNumber } from 'lossless-json';
import type { Position, Problem } from '../problem.js';

/** A number that JavaScript would respell, such as `1.50` or a long integer, is a LosslessNumber. */
export type Cell = string | number | boolean | null | LosslessNumber | Cell[] | Cells;

export interface Cells {
  [column: string]: Cell;
}

export interface Row {
  /** Among the dataset's rows, from 0. Users see it from 1. */
  index: number;
  /** The row's first and last line in its file, from 1; in a binary file, its row number. */
  line: number;
  endLine: number;
  cells: Cells;
  /** The cells that a chat log supplied, which the file does not have as columns. */
  derived?: { from: string; columns: string[] };
}

/** Where a column, or a field within one, is named in the file. */
export type Locate = (row: Row, path: string[]) => Position;

export interface RowBatch extends Array<Row> {
  /** Present on a batch that comes straight from a reader. */
  locate?: Locate;
}

export interface DatasetSource {
  path: string;
  /** Unsaved editor text, read in place of the file. */
  text?: string;
}

export type RowSelection =
  | { kind: 'first'; count: number }
  | { kind: 'sample'; count: number; seed: number }
  /** By `Row.index`, since rows may share a line. */
  | { kind: 'indexes'; indexes: number[] }
  /** Rows that touch any of these inclusive line ranges. */
  | { kind: 'lines'; ranges: [first: number, last: number][] };

export type CellType = 'text' | 'number' | 'boolean' | 'list' | 'object' | 'messages';

export interface Column {
  name: string;
  types: CellType[];
  /** Rows in which the cell is neither null nor absent. */
  filled: number;
  firstMissingLine?: number;
  /** A few distinct values, shortened. */
  examples: string[];
  /** Its header cell, or its key in the first row that has it. */
  definedAt: Position;
  /** What `a.b` can reach, in nested values and in JSON text. */
  fields: Column[];
  /** It has fields that are not listed: the items of a list, or keys past the profile's bounds. */
  moreFields?: boolean;
  /** The chat log that supplies this column, when the file has no such column itself. */
  derivedFrom?: string;
}

export interface DatasetProfile {
  path: string;
  rowCount: number;
  columns: Column[];
  /** Until the scan ends, a column that is absent here may yet appear. */
  complete: boolean;
  problems: Problem[];
}
