import { DecodeStream } from 'encoding-sniffer';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { lineRange, messageOf, problemError, ProblemError } from './problem.js';

const REPLACEMENT = '\uFFFD';

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'You have no permission to read this file.',
  EBUSY: 'Another program has locked this file. Close it there and try again.',
};

export function readFailure(path: string, error: unknown): ProblemError {
  if (error instanceof ProblemError) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  const message = READ_FAILURES[code] ?? `Cannot read this file: ${messageOf(error)}`;
  return problemError(code === 'ENOENT' ? 'file-not-found' : 'unreadable-file', message, {
    file: path,
  });
}

export function countOf(part: string, text: string | Buffer): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}

/** UTF-8, or UTF-16 with a byte-order mark, in chunks. Anything else throws a ProblemError. */
export async function* streamText(path: string): AsyncGenerator<string> {
  const bytes = createReadStream(path);
  const chunks = new DecodeStream({ defaultEncoding: 'utf-8', maxBytes: 3 });
  // An error of either stream surfaces in the loop below.
  pipeline(bytes, chunks, () => {});

  // Invalid bytes decode to U+FFFD, which model output may also truly hold: those are allowed for.
  let allowed = 0;
  let seam = Buffer.alloc(0);
  bytes.on('data', (chunk) => {
    const joined = Buffer.concat([seam, chunk as Buffer]);
    allowed += countOf(REPLACEMENT, joined);
    seam = joined.subarray(-2);
  });

  let line = 1;
  try {
    for await (const text of chunks as AsyncIterable<string>) {
      allowed -= countOf(REPLACEMENT, text);
      if (allowed < 0) {
        throw notText(path, line + countOf('\n', text.slice(0, text.indexOf(REPLACEMENT))));
      }
      if (line === 1 && /^.*\n?\0/.test(text)) throw notText(path, 1);
      line += countOf('\n', text);
      yield text;
    }
  } catch (error) {
    throw readFailure(path, error);
  }
}

function notText(file: string, line: number): ProblemError {
  const advice = 'in VS Code, "Save with Encoding"; in Excel, the type "CSV UTF-8"';
  return problemError('not-text', `This is not UTF-8 text. Save the file as UTF-8 (${advice}).`, {
    file,
    range: lineRange(line),
  });
}

/** A whole file, without its byte-order mark. A missing one is coded `file-not-found`. */
export async function readText(path: string): Promise<string> {
  let text = '';
  for await (const chunk of streamText(path)) text += chunk;
  return text;
}
