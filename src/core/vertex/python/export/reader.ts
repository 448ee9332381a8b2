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
  if (extension === '.xlsx') return read('read_excel', VERBATIM);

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
