import { streamText } from '../text-file.js';
import { MAX_ROW_LENGTH, ROW_TOO_LONG } from './limits.js';
import type { RowSink } from './row-sink.js';
import type { DatasetSource, Locate, RowBatch } from './types.js';

/** Small enough that parsing one never keeps the event loop waiting. */
const CHUNK_LENGTH = 1 << 16;

export interface TextParser {
  /** The line on which the text not yet consumed begins. */
  readonly line: number;
  /** Sends the whole rows of `text` to the sink. The rest comes again, with more after it. */
  parse(text: string, isLast: boolean): { consumed: number; locate?: Locate };
  /** The likely cause of a row that never ends. */
  readonly endlessRowHint?: string;
}

/** Picks the parser from the first lines of the text. */
export type ChooseParser = (head: string, sink: RowSink) => TextParser;

function* chunksOf(text: string): Generator<string> {
  for (let at = text.startsWith('\uFEFF') ? 1 : 0; at < text.length; at += CHUNK_LENGTH) {
    yield text.slice(at, at + CHUNK_LENGTH);
  }
}

export const textOf = ({ path, text }: DatasetSource): AsyncIterable<string> | Iterable<string> =>
  text === undefined ? streamText(path) : chunksOf(text);

export async function* textRows(
  chunks: AsyncIterable<string> | Iterable<string>,
  choose: ChooseParser,
  sink: RowSink,
): AsyncGenerator<RowBatch> {
  let parser: TextParser | undefined;
  let pending = '';
  let wanted = CHUNK_LENGTH / 4;
  let endedInReturn = false;
  const start = () => {
    if (!pending.startsWith('```')) return choose(pending, sink);
    throw sink.failure('code-fence', 'Remove the lines of ``` from around the data.', 1);
  };

  for await (const chunk of chunks) {
    // Line breaks become \n, inside cells too, so a score does not depend on who saved the file.
    const text: string = endedInReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk;
    endedInReturn = text.endsWith('\r');
    pending += text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
    if (pending.length < wanted) continue;

    parser ??= start();
    const { consumed, locate } = parser.parse(pending, false);
    pending = pending.slice(consumed);
    yield sink.take(locate);
    if (pending.length > MAX_ROW_LENGTH) {
      throw sink.failure('row-too-long', ROW_TOO_LONG + (parser.endlessRowHint ?? ''), parser.line);
    }
    // Trying an unfinished row again only once it has doubled keeps the time linear.
    wanted = Math.min(2 * pending.length, MAX_ROW_LENGTH + 1);
  }
  parser ??= start();
  yield sink.take(parser.parse(pending, true).locate);
}
