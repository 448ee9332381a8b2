/** A row that a run evaluated: its index in the dataset as it was then, and its cells as text. */
export interface EvaluatedRow {
  index: number;
  text: string;
}

export interface Match {
  /** Among the run's rows. */
  position: number;
  edited: boolean;
}

/** How many rows may have come or gone right beside an edited row, with it still being known. */
const REACH = 5;

/** The share of the shorter text that the two have in common at their starts and ends. */
function likeness(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  let start = 0;
  while (start < length && a[start] === b[start]) start++;
  let end = 0;
  while (start + end < length && a.at(-1 - end) === b.at(-1 - end)) end++;
  return (start + end) / length;
}

/**
 * Finds a run's rows in the dataset as it is now. An unchanged row is known by its text wherever
 * it went, and an edited one by its neighbours, so the answer needs no history of the edits.
 */
export function alignRows(current: string[], evaluated: EvaluatedRow[]): (Match | undefined)[] {
  const byIndex: (number | undefined)[] = [];
  evaluated.forEach(({ index }, position) => (byIndex[index] = position));
  // Hashing every row is the dearest step, and a dataset that has not changed needs none of it.
  let byText: Map<string, number> | undefined;
  const findText = (text: string) =>
    (byText ??= new Map(evaluated.map((row, position) => [row.text, position]))).get(text);
  const found = new Set<number>();
  const strays: { row: number; expectedIndex: number }[] = [];

  let shift = 0;
  const matches = current.map((text, row): Match | undefined => {
    const expected = byIndex[row + shift];
    const inPlace = expected !== undefined && evaluated[expected]!.text === text;
    const position = inPlace ? expected : findText(text);
    if (position === undefined) return void strays.push({ row, expectedIndex: row + shift });
    found.add(position);
    shift = evaluated[position]!.index - row;
    return { position, edited: false };
  });
  if (found.size === evaluated.length) return matches;

  const pairs: { row: number; position: number; alike: number }[] = [];
  for (const { row, expectedIndex } of strays) {
    for (let offset = -REACH; offset <= REACH; offset++) {
      const position = byIndex[expectedIndex + offset];
      if (position === undefined || found.has(position)) continue;
      const alike = likeness(current[row]!, evaluated[position]!.text);
      if (offset === 0 || alike >= 0.5) pairs.push({ row, position, alike });
    }
  }
  for (const { row, position } of pairs.sort((a, b) => b.alike - a.alike)) {
    if (matches[row] || found.has(position)) continue;
    found.add(position);
    matches[row] = { position, edited: true };
  }
  return matches;
}
