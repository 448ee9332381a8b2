/** The first stem from this name that is free. It stays in its folder, and suits every system. */
export function freeStem(name: string, isTaken: (stem: string) => boolean | undefined): string {
  const safe = [...name.replace(/[^\p{L}\p{N}\p{M}_-]+/gu, '_')].slice(0, 50).join('');
  const base = safe.replace(/^(con|prn|aux|nul|com\d|lpt\d)$/i, '$1_');
  let stem = base;
  for (let count = 2; isTaken(stem); count++) stem = `${base}_${count}`;
  return stem;
}
