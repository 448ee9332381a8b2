import { createHash } from 'node:crypto';
import { cellAt, cellText } from '../dataset/cells.js';
import { findColumn } from '../dataset/names.js';
import type { Cells } from '../dataset/types.js';
import type { OpenRun } from './open-run.js';
import { columnOf } from './roles.js';

export interface Matching {
  by: 'rows' | 'id' | 'inputs';
  /** For each position of the first run, the second run's position, or -1. */
  positions: Int32Array;
  matched: number;
  /** Of the rows matched by id, those whose inputs differ. */
  changed?: number;
}

interface Keys {
  id: (string | undefined)[];
  whole: string[];
  essential: string[];
}

const textAt = (cells: Cells, column: string | undefined) => {
  const cell = column === undefined ? undefined : cellAt(cells, [column]);
  return cell === undefined ? undefined : cellText(cell);
};

/** As text, so that the same rows match between a CSV file and a JSON one. */
const hashOf = (cells: Cells, columns: string[]) =>
  createHash('sha256')
    .update(JSON.stringify(columns.map((column) => textAt(cells, column) ?? '')))
    .digest('base64');

async function readKeys(run: OpenRun, whole: string[], essential: string[]): Promise<Keys> {
  const idColumn = findColumn('id', run.manifest.columns);
  const keys: Keys = { id: [], whole: [], essential: [] };
  for await (const entries of run.stored.entries()) {
    for (const { row } of entries) {
      keys.id.push(textAt(row.cells, idColumn) || undefined);
      keys.whole.push(hashOf(row.cells, whole));
      if (essential.length > 0) keys.essential.push(hashOf(row.cells, essential));
    }
  }
  return keys;
}

const areIds = (ids: Keys['id']) => !ids.includes(undefined) && new Set(ids).size === ids.length;

function groupPositions<Key>(keys: Key[]) {
  const groups = new Map<Key, number[]>();
  keys.forEach((key, position) => {
    if (!groups.get(key)?.push(position)) groups.set(key, [position]);
  });
  return groups;
}

/** Pairs the rows of two runs: by a unique `id`, or else by their input cells. */
export async function matchRows(a: OpenRun, b: OpenRun): Promise<Matching> {
  const positions = new Int32Array(a.manifest.rowCount).fill(-1);
  if (a.manifest.fingerprint === b.manifest.fingerprint) {
    return { by: 'rows', positions: positions.map((_, i) => i), matched: positions.length };
  }

  // The responses are what is being compared, whichever column each run took them from.
  const answers = [a, b].flatMap(({ roles }) => [roles.response, roles.baseline].map(columnOf));
  const shared = a.manifest.columns.filter((column) => b.manifest.columns.includes(column));
  const inputs = shared.filter((column) => !answers.includes(column));
  const read = [a, b].flatMap(({ roles }) => [...roles.inputs, columnOf(roles.reference)]);
  const whole = inputs.length > 0 ? inputs : shared;
  const essential = inputs.filter((column) => read.includes(column));
  const keysA = await readKeys(a, whole, essential);
  const keysB = await readKeys(b, whole, essential);

  const taken = new Set<number>();
  const pair = (kind: keyof Keys, onlyUnique: boolean) => {
    const groupsB = groupPositions(keysB[kind]);
    for (const [key, group] of groupPositions(keysA[kind])) {
      const others = groupsB.get(key) ?? [];
      if (onlyUnique && (group.length > 1 || others.length > 1)) continue;
      group.slice(0, others.length).forEach((position, i) => {
        const other = others[i] as number;
        if (positions[position] !== -1 || taken.has(other)) return;
        positions[position] = other;
        taken.add(other);
      });
    }
  };

  if (areIds(keysA.id) && areIds(keysB.id)) {
    pair('id', true);
    const changed = positions.filter(
      (to, i) => to >= 0 && keysA.essential[i] !== keysB.essential[to],
    );
    return { by: 'id', positions, matched: taken.size, changed: changed.length };
  }
  // Rows that are alike in every input are interchangeable, so they pair in order.
  if (whole.length > 0) pair('whole', false);
  // A column that nothing read, such as a timestamp, may be all that differs.
  pair('essential', true);
  return { by: 'inputs', positions, matched: taken.size };
}
