// What the workbook reader leaves out of a cell: its number format, and that it holds an error.
import { strFromU8, unzipSync } from 'fflate';
import { Parser } from 'htmlparser2';
import { getFormatFromId } from 'numfmt';

export interface RowMarks {
  /** By the index of the column. General and Text, which change nothing, are not among them. */
  formats: string[];
  errors: number[];
}

type Attributes = Record<string, string | undefined>;

const withoutPrefix = (name: string) => name.slice(name.indexOf(':') + 1);

function partOf(workbook: Uint8Array, path = ''): string {
  const part = unzipSync(workbook, { filter: ({ name }) => name === path })[path];
  return part ? strFromU8(part) : '';
}

function forEachTag(xml: string, visit: (tag: string, attributes: Attributes) => void): void {
  const onopentag = (name: string, attributes: Attributes) =>
    visit(withoutPrefix(name), attributes);
  new Parser({ onopentag }, { xmlMode: true }).end(xml);
}

function findParts(workbook: Uint8Array, sheetName: string) {
  let sheetId: string | undefined;
  forEachTag(partOf(workbook, 'xl/workbook.xml'), (tag, attributes) => {
    if (tag !== 'sheet' || attributes.name !== sheetName) return;
    sheetId = Object.entries(attributes).find(([name]) => withoutPrefix(name) === 'id')?.[1];
  });
  const paths: { sheet?: string; styles?: string } = {};
  forEachTag(partOf(workbook, 'xl/_rels/workbook.xml.rels'), (_tag, { Id, Type, Target = '' }) => {
    const path = Target.startsWith('/') ? Target.slice(1) : `xl/${Target}`;
    if (Id === sheetId) paths.sheet = path;
    if (Type?.endsWith('/styles')) paths.styles = path;
  });
  return paths;
}

/** The number format of each cell style. */
function readFormats(styles: string): (string | undefined)[] {
  const custom = new Map<string | undefined, string | undefined>();
  const formats: (string | undefined)[] = [];
  let list = '';
  forEachTag(styles, (tag, { numFmtId, formatCode }) => {
    if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(tag)) list = tag;
    if (tag === 'numFmt' && list === 'numFmts') custom.set(numFmtId, formatCode);
    if (tag !== 'xf' || list !== 'cellXfs') return;
    const format = custom.get(numFmtId) ?? getFormatFromId(Number(numFmtId ?? 0));
    formats.push(/^(?:general|@|)$/i.test(format) ? undefined : format);
  });
  return formats;
}

const columnIndex = (letters: string): number =>
  [...letters].reduce((index, letter) => index * 26 + parseInt(letter, 36) - 9, 0) - 1;

/** By row number. A cell or a row with no address follows the one before it. */
export function readMarks(workbook: Uint8Array, sheetName: string): Map<number, RowMarks> {
  const paths = findParts(workbook, sheetName);
  const formats = readFormats(partOf(workbook, paths.styles));
  const sheet = partOf(workbook, paths.sheet);
  const rows = new Map<number, RowMarks>();
  if (!formats.some(Boolean) && !/\st=["']e["']/.test(sheet)) return rows;

  let [line, column] = [0, -1];
  forEachTag(sheet, (tag, { r: address, s: style = 0, t: type }) => {
    if (tag === 'row') [line, column] = [Number(address ?? line + 1), -1];
    if (tag !== 'c') return;
    const [, letters, digits] = /^([A-Z]+)(\d+)$/.exec(address ?? '') ?? [];
    [line, column] = letters ? [Number(digits), columnIndex(letters)] : [line, column + 1];
    const format = (type ?? 'n') === 'n' ? formats[Number(style)] : undefined;
    if (!format && type !== 'e') return;
    const marks = rows.get(line) ?? { formats: [], errors: [] };
    if (format) marks.formats[column] = format;
    else marks.errors.push(column);
    rows.set(line, marks);
  });
  return rows;
}
