import { dirname, isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Position } from '../../problem.js';

const FRAME = /^(?:\s+at (?:async )?(?:[^(\n]* \()?)?(.+?):(\d+)(?::(\d+))?\)?$/gm;
const OWN_FOLDER = dirname(fileURLToPath(import.meta.url));

/** The first place in a stack trace that is in the user's own code: not in a package, nor in ours. */
export function placeIn(stack: string, file: string): ({ file: string } & Position) | undefined {
  for (const [, name = '', line, column] of stack.matchAll(FRAME)) {
    const path = name.startsWith('file:///') ? fileURLToPath(name) : name;
    const isOthers = /[\\/]node_modules[\\/]/.test(path) || dirname(path) === OWN_FOLDER;
    if (path === file || (isAbsolute(path) && !isOthers)) {
      return { file: path, line: Number(line), column: Number(column ?? 1) };
    }
  }
  return undefined;
}
