import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'lossless-json';
import { cellText, isCells, structured } from '../dataset/cells.js';
import { chatMessages, transcript } from '../dataset/chat.js';
import type { Cell } from '../dataset/types.js';
import { resolveInputs } from '../run/inputs.js';
import type { Input } from '../run/plan.js';
import { readCalls } from '../scoring/tools/calls.js';
import type { Entry } from '../store/stored-run.js';
import { inputLabel } from './definitions.js';
import type { Roles } from './roles.js';
import type { Field } from './types.js';

export const columnInput = (column: string): Input => ({ from: 'dataset', path: [column] });

export const holdsCalls = ({ calls }: Roles, input: Input | undefined): boolean =>
  calls.some((each) => isDeepStrictEqual(each, input));

/** One line a call, whatever its provider's shape, so that a diff marks only what a metric would. */
function asCalls(cell: Cell): Pick<Field, 'text' | 'json'> | undefined {
  const calls = readCalls(cell);
  if (!calls.every((call) => call !== undefined)) return undefined;
  const lines = calls.map((call) => {
    const names = Object.keys(call.arguments).sort();
    return `${call.name}(${names.map((name) => `${name}: ${stringify(call.arguments[name])}`).join(', ')})`;
  });
  const message = structured(cell);
  const said = isCells(message) && typeof message.content === 'string' ? message.content : '';
  const text = [said, ...lines].filter(Boolean).join('\n');
  return text ? { text, json: lines.length > 0 } : undefined;
}

function readable(cell: Cell): Pick<Field, 'text' | 'json'> {
  const chat = chatMessages(cell);
  if (chat) return { text: transcript(chat) };
  if (typeof cell !== 'object') return { text: cellText(cell) };
  return { text: stringify(cell, null, 2) as string, json: true };
}

/** The whole text of one of a row's values. Undefined for a response that is yet to be generated. */
export function readField(
  input: Input,
  { row, result }: Entry,
  run = 0,
  calls = false,
): Field | undefined {
  const role = input.from === 'response' || input.from === 'baseline' ? input.from : undefined;
  const generation = role && result?.[role];
  if (role && !generation) return undefined;
  const resolved = resolveInputs(
    { input },
    { cells: row.cells, ...(role && { [role]: generation }) },
  );
  const cell = ('values' in resolved ? resolved.values.input : null) as Cell;
  const shown =
    'reason' in resolved
      ? { text: resolved.reason, missing: true }
      : (calls && asCalls(cell)) || readable(cell);
  const { latencyMs, tokens } = generation && 'text' in generation ? generation : ({} as Field);
  const id = JSON.stringify([run, input, calls]);
  return { id, label: inputLabel(input), ...shown, length: shown.text.length, latencyMs, tokens };
}
