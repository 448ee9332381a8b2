import type { Position } from '../problem.js';
import { countOf } from '../text-file.js';
import { findLayout, ONE_COLUMN, SEPARATOR_LINE, type Layout } from './csv-layout.js';
import { forEachRecord, withoutPadding, type CsvRecord } from './csv-records.js';
import { isBlank } from './header.js';
import { positionCounter, positionIn } from './positions.js';
import type { RowSink } from './row-sink.js';
import { noteTitle, Table } from './table.js';
import type { ChooseParser, TextParser } from './text-rows.js';

/** The parser keeps a note of each stray quote, so a cell that swallows the file would fill memory. */
const MAX_STRAY_QUOTES = 1000;
const STRAY_QUOTE =
  'This quote is not closed at the end of its cell. Inside a quoted cell, write " as "".';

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
    const { delimiter } = this.layout;
    const lines = isLast ? `${text}\n` : text.slice(0, text.lastIndexOf('\n') + 1);
    const { consumed, faults } = forEachRecord(lines, delimiter, isLast, (record) => {
      const breaks = countOf('\n', record.text);
      const isPadded = this.layout.isPadded && this.table;
      this.read(isPadded ? withoutPadding(record, delimiter) : record, this.line + breaks - 1);
      this.line += breaks;
      this.records++;
    });
    if (faults.length > MAX_STRAY_QUOTES) {
      const rest = { text: lines.slice(consumed), line: this.line, column: 1 };
      const at = positionIn(rest, faults[0]!.index! - consumed - 1);
      throw this.sink.failure('unclosed-quote', STRAY_QUOTE, at);
    }
    return { consumed, locate: this.table?.locate };
  }

  private read(record: CsvRecord, endLine: number): void {
    const { fields, text, quoteFault } = record;
    const { sink, line } = this;
    if (quoteFault) {
      const message =
        quoteFault.code === 'MissingQuotes' ? 'This quote is never closed.' : STRAY_QUOTE;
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
