// The pandas side of a program: the dataset, and the cells of each input.
import { datasetExtension } from '../../../dataset/kinds.js';
import type { Column, DatasetProfile } from '../../../dataset/types.js';
import { literal } from '../syntax/code.js';
import type { Program } from './program.js';

const AS_TEXT =
  '(cell):\n    if isinstance(cell, str):\n        return cell\n' +
  '    return json.dumps(cell, ensure_ascii=False, default=list)';

/** From Parquet, pandas also gives arrays, and decimals and dates, which JSON has no form for. */
const PARQUET_AS_TEXT =
  '(cell):\n    if pd.api.types.is_scalar(cell) and not isinstance(cell, bool):\n' +
  '        return str(cell)\n' +
  '    plain = lambda part: part.tolist() if hasattr(part, "tolist") else str(part)\n' +
  '    return json.dumps(cell, ensure_ascii=False, default=plain)';

interface DatasetFile {
  /** The call that reads it. */
  reading: string;
  profile: DatasetProfile;
}

const isText = (column: Column | undefined) => column?.types.every((type) => type === 'text');

export class Frame {
  private readonly withGaps = new Set<string>();

  constructor(
    private readonly program: Program,
    private readonly file: DatasetFile | undefined,
  ) {}

  /** Whether the SDK finds this input under this variable with no help. */
  serves(variable: string, path: string[]): boolean {
    return this.cells(path) === `dataset[${literal(variable)}]`;
  }

  has(column: string): boolean {
    return !this.file || this.file.profile.columns.some(({ name }) => name === column);
  }

  /** A column, or a field within one, as text. */
  cells([head = '', ...fields]: string[]): string {
    let column = this.column(head);
    let code = `dataset[${literal(head)}]`;
    for (const field of fields) {
      if (isText(column)) code += `.map(${this.json()}.loads)`;
      column = column?.fields.find(({ name }) => name === field);
      code += `.str[${/^\d+$/.test(field) && !column ? Number(field) : literal(field)}]`;
    }
    const isPlain = column ? isText(column) : fields.length === 0;
    return isPlain && !this.isParquet ? code : `${code}.map(${this.asText()})`;
  }

  /** Several columns as one JSON text for each row. */
  records(columns: string[]): string {
    if (columns.length === 1) return this.cells(columns);
    for (const name of columns) this.column(name);
    return `[${this.asText()}(row) for row in dataset[${literal(columns)}].to_dict("records")]`;
  }

  /** The statements that make `dataset`. They depend on which columns were asked for. */
  statements(): string[] {
    if (!this.file) return [];
    this.program.imports.add('import pandas as pd');
    const gaps = literal([...this.withGaps]);
    const dropped = `dataset = dataset.dropna(subset=${gaps}).reset_index(drop=True)`;
    return [`dataset = ${this.file.reading}`, ...(this.withGaps.size > 0 ? [dropped] : [])];
  }

  private get isParquet(): boolean {
    return datasetExtension(this.file?.profile.path ?? '') === '.parquet';
  }

  private column(name: string): Column | undefined {
    const { program, file } = this;
    const column = file?.profile.columns.find((each) => each.name === name);
    if (!file || !column) return undefined;
    if (column.derivedFrom) {
      const from = `the chat log in "${column.derivedFrom}"`;
      program.warn(
        `Evalpad takes "${name}" from ${from}. Add that column for the SDK.`,
        file.profile.path,
      );
    } else if (column.filled < file.profile.rowCount) {
      this.withGaps.add(name);
      program.note(
        `Rows without "${name}" are left out for every metric: the SDK cannot skip one.`,
      );
    }
    if (column.types.includes('messages') || column.types.includes('list')) {
      program.note(
        `The lists in "${name}" are sent as JSON, not as chats or as several references.`,
      );
    }
    return column;
  }

  private json(): string {
    this.program.imports.add('import json');
    return 'json';
  }

  private asText(): string {
    this.json();
    const rest = this.isParquet ? PARQUET_AS_TEXT : AS_TEXT;
    return this.program.define('as_text', (name) => `def ${name}${rest}`).text;
  }
}
