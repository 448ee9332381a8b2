import { JsonRows } from './json-row.js';
import type { RowSink } from './row-sink.js';
import type { TextParser } from './text-rows.js';

export class JsonLinesParser implements TextParser {
  line = 1;

  constructor(private readonly sink: RowSink) {}

  parse(text: string, isLast: boolean) {
    const rows = new JsonRows(this.sink);
    const consumed = isLast ? text.length : text.lastIndexOf('\n') + 1;
    for (let start = 0; start < consumed; this.line++) {
      const lineBreak = text.indexOf('\n', start);
      const end = lineBreak < 0 ? text.length : lineBreak;
      // Trimming also drops the byte-order marks that joining files leaves at a line's start.
      const json = text.slice(start, end).trimStart();
      const column = end - start - json.length + 1;
      if (json) rows.add({ text: json, line: this.line, column }, this.line);
      start = end + 1;
    }
    return { consumed, locate: rows.locate };
  }
}
