import { stringify } from 'lossless-json';
import { cellText } from '../dataset/cells.js';
import { chatMessages, transcript } from '../dataset/chat.js';
import type { Cell } from '../dataset/types.js';
import { resolveInputs } from '../run/inputs.js';
import type { Input } from '../run/plan.js';
import type { Entry } from '../store/stored-run.js';
import { inputLabel } from './definitions.js';
import type { Field } from './types.js';

export const columnInput = (column: string): Input => ({ from: 'dataset', path: [column] });

function readable(cell: Cell): Pick<Field, 'text' | 'json'> {
  const chat = chatMessages(cell);
  if (chat) return { text: transcript(chat) };
  if (typeof cell !== 'object') return { text: cellText(cell) };
  return { text: stringify(cell, null, 2) as string, json: true };
}

/** The whole text of one of a row's values. Undefined for a response that is yet to be generated. */
export function readField(input: Input, { row, result }: Entry, run = 0): Field | undefined {
  const role = input.from === 'response' || input.from === 'baseline' ? input.from : undefined;
  const generation = role && result?.[role];
  if (role && !generation) return undefined;
  const resolved = resolveInputs(
    { input },
    { cells: row.cells, ...(role && { [role]: generation }) },
  );
  const shown =
    'reason' in resolved
      ? { text: resolved.reason, missing: true }
      : readable(resolved.values.input as Cell);
  const { latencyMs, tokens } = generation && 'text' in generation ? generation : ({} as Field);
  const id = JSON.stringify([run, input]);
  return { id, label: inputLabel(input), ...shown, length: shown.text.length, latencyMs, tokens };
}
