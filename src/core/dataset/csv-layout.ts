import { forEachRecord } from './csv-records.js';
import { findHeader, hasUsualColumn, HEAD_RECORDS, isBlank, isComment } from './header.js';
import { datasetExtension } from './kinds.js';

/** A delimiter that no text holds, so that each record is one cell. */
export const ONE_COLUMN = '\0\0';
export const SEPARATOR_LINE = /^"?sep=([^\n"])"?[,;\t]*\n/i;
const MAX_TITLE_LINES = 10;

export interface Layout {
  delimiter: string;
  /** The index of the header among the records. */
  header: number;
  /** The header and the rows have a space after each separator. */
  isPadded: boolean;
}

interface Candidate extends Layout {
  width: number;
  /** The share of the first records that have as many cells as the header. */
  fit: number;
  isPlausible: boolean;
}

const isSpaced = (field: string): boolean => field.startsWith(' ');

const isSpacedOut = (fields: string[]): boolean =>
  fields.length > 1 && fields.slice(1).every(isSpaced);

/** "Hello, you" or "1,000" in a file of one column must not pass for a header under a title. */
function couldBeHeader(names: string[], above: string[][], below: string[][]): boolean {
  if (above.every(isComment) || hasUsualColumn(names)) return true;
  if (isSpacedOut(names) || /^\d/.test(names[0]!) || above.length > MAX_TITLE_LINES) return false;
  return below.filter((fields) => fields.length === names.length).length > below.length / 2;
}

function tryDelimiter(head: string, delimiter: string, skipped = 0): Candidate {
  const records: string[][] = [];
  let wanted = HEAD_RECORDS;
  forEachRecord(`${head}\n`, delimiter, false, ({ fields, quoteFault }) => {
    records.push(records.length < skipped ? [] : quoteFault ? ['"'] : fields);
    return isBlank(fields) || --wanted > 0;
  });
  const header = Math.max(findHeader(records), skipped);
  const names = records[header] ?? [];
  const filled = records.filter((fields) => !isBlank(fields));
  const fit = filled.filter((fields) => fields.length === names.length).length / filled.length;

  const above = filled.slice(0, filled.indexOf(names));
  const below = filled.slice(above.length + 1);
  const cells = below.flatMap((fields) => fields.slice(1));
  const isPadded = isSpacedOut(names) && cells.filter(isSpaced).length >= cells.length / 2;
  const isPlausible = names.length > 1 && couldBeHeader(names, above, below);
  return { delimiter, header, isPadded, width: names.length, fit, isPlausible };
}

/** Papa's own guess takes no account of a title, and splits a single column at its commas. */
export function findLayout(head: string, path: string): Layout {
  const declared = SEPARATOR_LINE.exec(head)?.[1];
  if (declared) return tryDelimiter(head, declared, 1);

  const delimiters = datasetExtension(path) === '.tsv' ? '\t,;|' : ',;\t|';
  const [best] = [...delimiters]
    .map((delimiter) => tryDelimiter(head, delimiter))
    .filter(({ isPlausible }) => isPlausible)
    .sort((a, b) => b.fit - a.fit || a.header - b.header || b.width - a.width);
  // A header whose quote is never closed fits no delimiter, and must not pass for one column.
  return best ?? tryDelimiter(head, /^[^\n"]*([,;\t|])"/.exec(head)?.[1] ?? ONE_COLUMN);
}
