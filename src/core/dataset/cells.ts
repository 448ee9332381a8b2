import { LosslessNumber, stringify } from 'lossless-json';
import { depthChange, forEachToken, replaceNumbers } from './json-tokens.js';
import { MAX_DEPTH } from './limits.js';
import type { Cell, Cells } from './types.js';

// Over-matching inside strings only costs time; a miss would respell a number.
const RESPELLED_NUMBER =
  /[:,[]\s*(?:-?\d+(?:\.\d*0(?!\d)|(?:\.\d+)?[eE])|-0(?!\.)|-?[\d.]{16}|-?0\.0{6})/;

const isRespelled = (number: string): boolean => String(Number(number)) !== number;

export function numberCell(spelling: string): number | LosslessNumber {
  return isRespelled(spelling) ? new LosslessNumber(spelling) : Number(spelling);
}

/** Like `JSON.parse`, but numbers keep their spelling, and too deep a nesting is a RangeError. */
export function parseCell(json: string): Cell {
  if (isTooDeep(json)) throw new RangeError(`nested deeper than the limit of ${MAX_DEPTH} levels`);
  const cell = JSON.parse(json) as Cell;
  if (typeof cell === 'number') return numberCell(json.trim());
  if (!holds(isNumber, cell) || !RESPELLED_NUMBER.test(json)) return cell;
  // One parser reads both texts, so repeated keys and `__proto__` come out the same in each.
  const quoted = replaceNumbers(json, (number) => (isRespelled(number) ? `"${number}"` : number));
  return quoted.length === json.length ? cell : withSpellings(cell, JSON.parse(quoted) as Cell);
}

function withSpellings(cell: Cell, quoted: Cell): Cell {
  if (typeof cell === 'number' && typeof quoted === 'string') return new LosslessNumber(quoted);
  if (typeof cell === 'object' && cell !== null) {
    const holder = cell as Cells;
    for (const key in holder) holder[key] = withSpellings(holder[key]!, (quoted as Cells)[key]!);
  }
  return cell;
}

function isTooDeep(json: string): boolean {
  if (json.length <= 2 * MAX_DEPTH || !(abounds('{', json) || abounds('[', json))) return false;
  let depth = 0;
  forEachToken(json, (start) => (depth += depthChange(json[start])) <= MAX_DEPTH);
  return depth > MAX_DEPTH;
}

function abounds(bracket: string, json: string): boolean {
  let at = -1;
  for (let count = 0; count <= MAX_DEPTH / 2; count++) {
    if ((at = json.indexOf(bracket, at + 1)) < 0) return false;
  }
  return true;
}

export function stringifyCell(cell: Cell): string {
  return holds(isExactNumber, cell) ? (stringify(cell) as string) : JSON.stringify(cell);
}

const isNumber = (cell: Cell): boolean => typeof cell === 'number';
const isExactNumber = (cell: Cell): boolean => cell instanceof LosslessNumber;

function holds(isWanted: (cell: Cell) => boolean, cell: Cell): boolean {
  if (isWanted(cell)) return true;
  if (typeof cell !== 'object' || cell === null) return false;
  return Object.values(cell as Cells).some((inner) => holds(isWanted, inner));
}

/** Text as it is, and anything else as JSON. */
export function cellText(cell: Cell): string {
  return typeof cell === 'string' ? cell : stringifyCell(cell);
}

export function isCells(cell: Cell | undefined): cell is Cells {
  return (
    typeof cell === 'object' &&
    cell !== null &&
    !Array.isArray(cell) &&
    !(cell instanceof LosslessNumber)
  );
}

/** Assignment that takes `__proto__` for a name like any other. */
export function setCell(cells: Cells, name: string, value: Cell): void {
  if (name !== '__proto__') cells[name] = value;
  else Object.defineProperty(cells, name, { ...ORDINARY, value });
}

const ORDINARY = { writable: true, enumerable: true, configurable: true };

// Prose such as "[1] Smith" or "{name} wrote" is spared the cost of a failed parse.
const JSON_OPENING = /^\s*(?:\{\s*["}]|\[\s*(?:[-\d"[\]{]|true|false|null))/;

/** The object or list that a cell holds as JSON text; any other cell, unchanged. */
export function structured(cell: Cell): Cell {
  if (typeof cell !== 'string' || !JSON_OPENING.test(cell)) return cell;
  if (depthChange(cell.trimEnd().at(-1)) >= 0) return cell;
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
    const hasKeys = isCells(holder) || (Array.isArray(holder) && key !== 'length');
    cell = hasKeys && Object.hasOwn(holder, key) ? (holder as Cells)[key] : undefined;
  }
  return cell ?? undefined;
}
