import { findColumn } from '../dataset/names.js';
import type { Column, DatasetProfile } from '../dataset/types.js';
import type { Input } from '../run/plan.js';
import { isResponse, RESPONSE_ALIASES, soundsLikeResponse } from './names.js';

export interface Binding {
  /** Absent when the name is mapped to something that does not exist. */
  input?: Input;
  /** The column, or the nested field, that a dataset input reads. */
  column?: Column;
  /** The key of the mapping that applied. */
  mappedBy?: string;
}

const namesOf = (columns: Column[]) => columns.map(({ name }) => name);

function columnNamed(name: string, columns: Column[]): Column | undefined {
  const found = findColumn(name, namesOf(columns));
  return columns.find((column) => column.name === found);
}

/** A name with dots may be one column, as in a flattened export, or a path into one. */
function follow(
  parts: string[],
  columns: Column[],
): { path: string[]; column: Column } | undefined {
  for (let taken = parts.length; taken > 0; taken--) {
    const column = columnNamed(parts.slice(0, taken).join('.'), columns);
    if (!column) continue;
    const rest = parts.slice(taken);
    const nested = rest.length > 0 ? follow(rest, column.fields) : { path: [], column };
    if (nested) return { path: [column.name, ...nested.path], column: nested.column };
    // The items of a list are not profiled, but they are only ever reached by number.
    const isList = column.types.every((type) => type === 'list' || type === 'messages');
    const unlisted = column.moreFields && (!isList || /^\d+$/.test(rest[0] as string));
    if (unlisted) return { path: [column.name, ...rest], column };
  }
  return undefined;
}

/** What the names in one template, or the inputs of one metric, can refer to. */
export class Scope {
  constructor(
    readonly profile: DatasetProfile | undefined,
    readonly mapping: ReadonlyMap<string, string> = new Map(),
    /** What candidates produce. It hides the columns and mappings of the same names. */
    readonly supplied: ReadonlyMap<string, Input> = new Map(),
  ) {}

  /** Every name that binds, aliases apart. */
  get names(): string[] {
    const supplied = [...this.supplied.keys()].filter(
      (name) => name === 'response' || !isResponse(name),
    );
    const columns = namesOf(this.profile?.columns ?? []);
    return [...new Set([...supplied, ...this.mapping.keys(), ...columns])];
  }

  bind(name: string): Binding | undefined {
    const [head, ...rest] = name.split('.') as [string, ...string[]];
    for (const alias of isResponse(head) ? [head, ...RESPONSE_ALIASES] : [head]) {
      const parts = [alias, ...rest];
      const binding = this.generated(parts) ?? this.mapped(parts) ?? this.inDataset(parts);
      if (binding) return binding;
    }
    return undefined;
  }

  /** Where a name would lead if every column existed. */
  assumedPath(name: string): string[] {
    const [head, ...rest] = name.split('.') as [string, ...string[]];
    const key = this.bind(name)?.mappedBy;
    const mapped = key === undefined ? head : (this.mapping.get(key) as string);
    return [...mapped.split('.'), ...(key?.includes('.') ? [] : rest)];
  }

  /** What the right side of a mapping refers to. */
  target(key: string, rest: string[] = []): Binding | undefined {
    const parts = [...(this.mapping.get(key) as string).split('.'), ...rest];
    // `output: response` follows the candidate; `reference: response` keeps the dataset's answers.
    return soundsLikeResponse(key)
      ? (this.generated(parts) ?? this.inDataset(parts))
      : (this.inDataset(parts) ?? this.generated(parts));
  }

  private generated([head, ...path]: string[]): Binding | undefined {
    const key = findColumn(head as string, [...this.supplied.keys()]);
    const input = key === undefined ? undefined : this.supplied.get(key);
    if (!input) return undefined;
    if ('path' in input) return { input: { ...input, path } };
    return path.length === 0 ? { input } : undefined;
  }

  private mapped(parts: string[]): Binding | undefined {
    for (const taken of [parts.length, 1]) {
      const key = findColumn(parts.slice(0, taken).join('.'), [...this.mapping.keys()]);
      if (key !== undefined) return { ...this.target(key, parts.slice(taken)), mappedBy: key };
    }
    return undefined;
  }

  private inDataset(parts: string[]): Binding | undefined {
    const found = this.profile && follow(parts, this.profile.columns);
    return found && { input: { from: 'dataset', path: found.path }, column: found.column };
  }
}
