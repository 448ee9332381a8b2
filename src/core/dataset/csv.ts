import Papa from 'papaparse';
import type { Position } from '../problem.js';
import { countOf } from '../text-file.js';
import { datasetExtension } from './kinds.js';
import { positionCounter, positionIn } from './positions.js';
import type { RowSink } from './row-sink.js';
import { findHeader, HEAD_RECORDS, isBlank, noteTitle, Table } from './table.js';
import type { ChooseParser, TextParser } from './text-rows.js';

/** No text holds it, so each record is one cell. */
const ONE_COLUMN = '\0\0';
const SEPARATOR_LINE = /^"?sep=([^\n"])"?[,;\t]*\n/i;

interface Layout {
  delimiter: string;
  /** The index of the header among the records. */
  header: number;
}

interface CsvRecord {
  fields: string[];
  /** As it stands in the file. */
  text: string;
  quoteFault?: Papa.ParseError;
}

/** Visits whole records, and returns the length of text that they cover. */
function forEachRecord(
  text: string,
  delimiter: string,
  isLast: boolean,
  visit: (record: CsvRecord) => boolean | void,
): number {
  let start = 0;
  const step = ({ data, errors, meta }: Papa.ParseStepResult<string[][]>) => {
    const record = {
      fields: data[0]!,
      text: text.slice(start, meta.cursor),
      quoteFault: errors[0],
    };
    if (record.quoteFault) record.quoteFault.index! -= start;
    start = meta.cursor;
    if (visit(record) === false) parser.abort();
  };
  const parser = new Papa.Parser({ delimiter, newline: '\n', step });
  parser.parse(text, 0, !isLast);
  return start;
}

/** A layout, and the share of the first records that have as many cells as its header. */
function tryDelimiter(head: string, delimiter: string, skipped: number) {
  const records: string[][] = [];
  forEachRecord(`${head}\n`, delimiter, false, ({ fields, quoteFault }) => {
    const isRecord = records.length >= skipped;
    return records.push(isRecord ? (quoteFault ? ['"'] : fields) : []) < HEAD_RECORDS;
  });
  const header = Math.max(findHeader(records), skipped);
  const width = records[header]?.length ?? 0;
  const filled = records.filter((fields) => !isBlank(fields));
  const fit = filled.filter((fields) => fields.length === width).length / filled.length;
  const hasTitle = filled[0] !== records[header];
  return { delimiter, header, width, fit, hasTitle };
}

function findLayout(head: string, path: string): Layout {
  const declared = SEPARATOR_LINE.exec(head)?.[1];
  if (declared) return tryDelimiter(head, declared, 1);

  const usual = datasetExtension(path) === '.tsv' ? ['\t', ',', ';'] : [',', ';', '\t'];
  const [best] = [...usual, '|']
    .map((delimiter) => tryDelimiter(head, delimiter, 0))
    .filter(({ width, fit, hasTitle }) => width > 1 && (!hasTitle || fit >= 0.4))
    .sort((a, b) => b.fit - a.fit || a.header - b.header || b.width - a.width);
  return best ?? tryDelimiter(head, ONE_COLUMN, 0);
}

class CsvParser implements TextParser {
  line = 1;
  readonly endlessRowHint = ' Is a closing quote missing?';
  private records = 0;
  private table?: Table;

  constructor(
    private readonly sink: RowSink,
    private readonly layout: Layout,
  ) {}

  parse(text: string, isLast: boolean) {
    const lines = isLast ? `${text}\n` : text.slice(0, text.lastIndexOf('\n') + 1);
    const consumed = forEachRecord(lines, this.layout.delimiter, isLast, (record) => {
      const breaks = countOf('\n', record.text);
      this.read(record, this.line + breaks - 1);
      this.line += breaks;
      this.records++;
    });
    return { consumed, locate: this.table?.locate };
  }

  private read(record: CsvRecord, endLine: number): void {
    const { fields, text, quoteFault } = record;
    const { sink, line } = this;
    if (quoteFault) {
      const message =
        quoteFault.code === 'MissingQuotes'
          ? 'This quote is never closed.'
          : 'This quote is not closed at the end of its cell. Inside a quoted cell, write " as "".';
      const at = positionIn({ text, line, column: 1 }, quoteFault.index! - 1);
      if (!this.table) throw sink.failure('unclosed-quote', message, at);
      sink.brokenRow('unclosed-quote', message, at);
    } else if (isBlank(fields)) {
      // In a file of one column, quotes are all that tells an empty cell from a blank line.
      if (this.layout.delimiter === ONE_COLUMN && text[0] === '"') this.table?.add(fields, line);
    } else if (this.table) {
      this.table.add(fields, line, endLine);
    } else if (this.records >= this.layout.header) {
      this.table = new Table(sink, fields, this.cellPositions(record));
    } else if (!SEPARATOR_LINE.test(text)) {
      noteTitle(sink, line);
    }
  }

  private cellPositions({ fields, text }: CsvRecord): Position[] {
    const positionOf = positionCounter(text, { line: this.line, column: 1 });
    let offset = 0;
    return fields.map((field) => {
      const position = positionOf(offset);
      const quotes = text[offset] === '"' ? 2 + countOf('"', field) : 0;
      offset += field.length + quotes + this.layout.delimiter.length;
      return position;
    });
  }
}

export const csvParser: ChooseParser = (head, sink) =>
  new CsvParser(sink, findLayout(head, sink.path));
