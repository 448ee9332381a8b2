/** A name without what does not tell columns apart: letter case, spaces, `-` and `_`. */
export const foldName = (name: string): string =>
  name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

/** The exact column, else the only one that differs in letter case, spaces, `-` or `_`. */
export function findColumn(name: string, names: readonly string[]): string | undefined {
  if (names.includes(name)) return name;
  const folded = foldName(name);
  const alike = names.filter((other) => foldName(other) === folded);
  return alike.length === 1 ? alike[0] : undefined;
}
