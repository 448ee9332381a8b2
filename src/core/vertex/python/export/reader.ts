import { findLayout, ONE_COLUMN } from '../../../dataset/csv-layout.js';
import { datasetExtension } from '../../../dataset/kinds.js';
import { streamText } from '../../../text-file.js';
import { call, Code, literal } from '../syntax/code.js';
import type { Program } from './program.js';

/** pandas would otherwise turn "007" into a number, and "NA" and "" into NaN. */
const VERBATIM = { dtype: new Code('str'), keep_default_na: false };

async function headOf(file: string): Promise<string> {
  for await (const chunk of streamText(file)) if (chunk) return chunk.replaceAll('\r\n', '\n');
  return '';
}

async function workbookKeywords(program: Program, file: string): Promise<object> {
  const { workbookLayout } = await import('../../../dataset/workbook.js');
  const { name, header, respelledLine } = (await workbookLayout(file)) ?? {};
  if (respelledLine) {
    const differences =
      'keeps blank rows, and spells dates, booleans and formatted numbers its own way';
    program.warn(
      `pandas ${differences}, as in row ${respelledLine}. Save the sheet as CSV to avoid that.`,
      file,
    );
  }
  return { sheet_name: name, skiprows: header || undefined, ...VERBATIM };
}

/** The pandas call that reads a dataset as Evalpad does. `spelled` is its path in the program. */
export async function readingCode(
  program: Program,
  file: string,
  spelled: string,
): Promise<string> {
  const read = (name: string, keywords: object) =>
    call(`pd.${name}`, keywords, [literal(spelled)]).text;
  const extension = datasetExtension(file);
  if (extension === '.parquet') return read('read_parquet', {});
  if (extension === '.xlsx') return read('read_excel', await workbookKeywords(program, file));

  const head = await headOf(file);
  if (extension === '.csv' || extension === '.tsv') {
    const { delimiter, header, isPadded } = findLayout(head, file);
    return read('read_csv', {
      sep: [',', ONE_COLUMN].includes(delimiter) ? undefined : delimiter,
      skiprows: header || undefined,
      skipinitialspace: isPadded || undefined,
      ...VERBATIM,
    });
  }
  const isArray = /^\s*\[/.test(head);
  if (!isArray && extension === '.json' && !/^\s*\{.*\}\s*\n\{/.test(head)) {
    program.warn(
      'pandas needs the rows as an array, or one to a line: adapt how they are read.',
      file,
    );
  }
  const lines = !isArray || undefined;
  return read('read_json', { lines, dtype: false, convert_dates: false, encoding: 'utf-8-sig' });
}
