// The rows of an open dataset as they are now, kept up with the typing.
import { stringifyCell } from '../../core/dataset/cells.js';
import { readRows } from '../../core/dataset/read.js';
import { stampOf } from '../../core/dataset/stamp.js';
import type { DatasetSource } from '../../core/dataset/types.js';

interface CurrentRows {
  /** The unsaved text, or else the file's time and size. */
  version: string;
  /** Each row's cells as text, and the line on which it starts. */
  texts: string[];
  lines: number[];
}

export const NO_ROWS: CurrentRows = { version: '', texts: [], lines: [] };

/** In such a file, a line means the same whatever stands around it. */
const isJsonLines = (path: string, text: string) =>
  /\.(?:jsonl|ndjson)$/i.test(path) && text.startsWith('{"');

async function readAll(source: DatasetSource, version: string): Promise<CurrentRows> {
  const rows: CurrentRows = { version, texts: [], lines: [] };
  // A line is broken for as long as it is being typed, and the rest keep their scores.
  for await (const batch of readRows(source, { onProblem: () => {} })) {
    for (const { cells, line } of batch) {
      rows.texts.push(stringifyCell(cells));
      rows.lines.push(line);
    }
  }
  return rows;
}

/** Reads only the edited row, where the edit kept within one and left it whole. */
async function readEdited(path: string, text: string, known: CurrentRows) {
  if (![known.version, text].every((it) => isJsonLines(path, it))) return undefined;
  const [before, after] = [known.version.split('\n'), text.split('\n')];
  if (before.length !== after.length) return undefined;
  const edited = [...after.keys()].filter((i) => after[i] !== before[i]);
  const at = edited[0]!;
  const row = known.lines.indexOf(at + 1);
  if (edited.length !== 1 || row < 0) return undefined;
  const alone = async (line: string) =>
    /^\{[^\r]*\}\r?$/.test(line) ? (await readAll({ path, text: line }, '')).texts : [];
  const [was, is] = [await alone(before[at]!), await alone(after[at]!)];
  if (was.length !== 1 || was[0] !== known.texts[row] || is.length !== 1) return undefined;
  return { version: text, texts: known.texts.with(row, is[0]!), lines: known.lines };
}

/** Gives `known` itself if nothing has changed. */
export async function currentRows(source: DatasetSource, known: CurrentRows): Promise<CurrentRows> {
  const { path, text } = source;
  const version = text ?? stampOf(path);
  if (version === known.version) return known;
  const edited = text === undefined ? undefined : await readEdited(path, text, known);
  return edited ?? readAll(source, version);
}
