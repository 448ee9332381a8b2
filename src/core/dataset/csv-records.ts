import Papa from 'papaparse';

export interface CsvRecord {
  fields: string[];
  /** As it stands in the file. */
  text: string;
  /** Its `index` is just past the opening quote, in `text`. */
  quoteFault?: Papa.ParseError;
}

interface Visited {
  /** The length of text that the whole records cover. */
  consumed: number;
  /** The stray quotes in what is left. Each `index` is just past its cell's opening quote. */
  faults: Papa.ParseError[];
}

/** Visits whole records until `visit` returns false. */
export function forEachRecord(
  text: string,
  delimiter: string,
  isLast: boolean,
  visit: (record: CsvRecord) => boolean | void,
): Visited {
  let start = 0;
  const step = ({ data, errors, meta }: Papa.ParseStepResult<string[][]>) => {
    const quoteFault = errors[0];
    if (quoteFault) quoteFault.index! -= start;
    const record = { fields: data[0]!, text: text.slice(start, meta.cursor), quoteFault };
    start = meta.cursor;
    if (visit(record) === false) parser.abort();
  };
  const parser = new Papa.Parser({ delimiter, newline: '\n', step });
  const { errors } = parser.parse(text, 0, !isLast) as Papa.ParseResult<string[]>;
  return { consumed: start, faults: errors };
}

/** Reads a record again, without the space that was typed after each separator. */
export function withoutPadding(record: CsvRecord, delimiter: string): CsvRecord {
  const text = record.text.replace(/"[^"]*"|[,;|] /g, (found) =>
    found === `${delimiter} ` ? delimiter : found,
  );
  let tight = record;
  forEachRecord(text, delimiter, true, (first) => {
    tight = first;
    return false;
  });
  return tight;
}
