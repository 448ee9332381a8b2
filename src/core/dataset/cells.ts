import { isLosslessNumber, LosslessNumber, parse, stringify } from 'lossless-json';
import type { Cell, Cells } from './types.js';

// Over-matching inside strings only costs time; a miss would respell a number.
const RESPELLED_NUMBER =
  /(?:^|[:,[])\s*(?:-?\d+(?:\.\d*0(?!\d)|(?:\.\d+)?[eE])|-0(?!\.)|-?[\d.]{16}|-?0\.0{6})/;

function keepSpelling(text: string): number | LosslessNumber {
  return String(Number(text)) === text ? Number(text) : new LosslessNumber(text);
}

/** Like `JSON.parse`, but every number keeps its spelling. */
export function parseCell(json: string): Cell {
  return (RESPELLED_NUMBER.test(json) ? parse(json, null, keepSpelling) : JSON.parse(json)) as Cell;
}

export function stringifyCell(cell: Cell): string {
  return holdsExactNumber(cell) ? (stringify(cell) as string) : JSON.stringify(cell);
}

function holdsExactNumber(cell: Cell): boolean {
  if (typeof cell !== 'object' || cell === null) return false;
  return cell instanceof LosslessNumber || Object.values(cell).some(holdsExactNumber);
}

/** Text as it is, and anything else as JSON. */
export function cellText(cell: Cell): string {
  return typeof cell === 'string' ? cell : stringifyCell(cell);
}

export function isCells(cell: Cell | undefined): cell is Cells {
  return (
    typeof cell === 'object' && cell !== null && !Array.isArray(cell) && !isLosslessNumber(cell)
  );
}

/** The object or list that a cell holds as JSON text; any other cell, unchanged. */
export function structured(cell: Cell): Cell {
  if (typeof cell !== 'string' || !/^\s*[[{]/.test(cell)) return cell;
  try {
    return parseCell(cell);
  } catch {
    return cell;
  }
}

/** Follows a path through nested values and JSON text. Null and absent are both `undefined`. */
export function cellAt(start: Cell | undefined, path: readonly string[]): Cell | undefined {
  let cell = start;
  for (const key of path) {
    if (cell == null) break;
    const holder = structured(cell);
    const reachable = (isCells(holder) || Array.isArray(holder)) && Object.hasOwn(holder, key);
    cell = reachable ? (holder as Cells)[key] : undefined;
  }
  return cell ?? undefined;
}
