/** The header is looked for among this many records. */
export const HEAD_RECORDS = 50;

const USUAL_COLUMN =
  /^\s*(?:prompt|response|reference|prediction|source|context|question|query|answer|input|output|text)\s*$/i;

export const isFilled = (field: string): boolean => field.trim() !== '';

export const isBlank = (fields: string[]): boolean => !fields.some(isFilled);

export const hasUsualColumn = (fields: string[]): boolean =>
  fields.some((field) => USUAL_COLUMN.test(field));

const couldNameColumns = (fields: string[]): boolean =>
  fields.filter(isFilled).every((field) => /^\s*[\p{L}_][^\n.?!]{0,60}$/u.test(field));

/** The index of the first record that is neither blank nor part of a title; -1 if all are blank. */
export function findHeader(records: string[][]): number {
  const widths = records.map((fields) => fields.filter(isFilled).length);
  const isTitle = widths.some((width) => width > 1) ? isTitleOfTable : isTitleOfColumn;
  const header = records.findIndex((_, at) => widths[at]! > 0 && !isTitle(records, at, widths));
  return header < 0 ? widths.findIndex((width) => width > 0) : header;
}

export const isComment = ([first = '']: string[]): boolean => /^#\s*\S/.test(first);

function isTitleOfTable(records: string[][], index: number, widths: number[]): boolean {
  const fields = records[index]!;
  const width = widths[index]!;
  const wider = widths.findIndex((other, at) => at > index && other > width);
  if (wider < 0 || hasUsualColumn(fields)) return false;
  // pandas writes its index as a first column with no name.
  if (width === 1) return fields.length !== 2 || isFilled(fields[0]!);
  // Notes such as "Exported by, Ana", or headings over groups of columns.
  const below = records[wider]!;
  const standsApart = isComment(fields) || widths[wider - 1] === 0 || hasUsualColumn(below);
  return standsApart && couldNameColumns(below);
}

/** In one column, any line might be the header, so a title is only a phrase above a lone word. */
function isTitleOfColumn(records: string[][], index: number, widths: number[]): boolean {
  if (isComment(records[index]!)) return true;
  const next = widths.findIndex((width, at) => at > index && width > 0);
  if (next < 0 || !/\S\s+\S/.test(records[index]!.join(''))) return false;
  const below = records[next]!;
  const standsApart = next > index + 1 && widths[next + 1] === 1;
  return hasUsualColumn(below) || (standsApart && /^[\p{L}_]+$/u.test(below.join('')));
}
