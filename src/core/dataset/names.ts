import type { Column } from './types.js';

/** A name without what does not tell columns apart: letter case, spaces, `-` and `_`. */
export const foldName = (name: string): string =>
  name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

/** A name that matches no column exactly still finds one, if it folds as that one alone does. */
export function findColumn(name: string, names: readonly string[]): string | undefined {
  if (names.includes(name)) return name;
  const folded = foldName(name);
  const alike = names.filter((other) => foldName(other) === folded);
  return alike.length === 1 ? alike[0] : undefined;
}

/** Each column and each field within one, under the `a.b` name that reaches it. */
export const withFields = (columns: Column[], prefix = ''): Column[] =>
  columns.flatMap((column) => [
    { ...column, name: prefix + column.name },
    ...withFields(column.fields, `${prefix}${column.name}.`),
  ]);
