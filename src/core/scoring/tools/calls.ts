import { isLosslessNumber, splitNumber } from 'lossless-json';
import { cellText, isCells, structured } from '../../dataset/cells.js';
import type { Cell, Cells } from '../../dataset/types.js';
import { unscored, type Outcome } from '../../run/outcome.js';
import { scored } from '../metric.js';
import type { Values } from '../types.js';

export interface Call {
  name: string;
  arguments: Cells;
}

/** `undefined` stands for a call that is malformed, which matches nothing. */
export type Calls = (Call | undefined)[];

/** Where Vertex AI, OpenAI and Gemini keep a list of calls, or the next object on the way to it. */
const HOLDER_KEYS = [
  'tool_calls',
  'function_call',
  'functionCall',
  'function',
  'message',
  'parts',
  'output',
  'content',
];
const ALTERNATIVES_KEYS = ['choices', 'candidates'];
const ARGUMENTS_KEYS = ['arguments', 'args', 'tool_input', 'input', 'parameters'];
const CALL_KEYS = ['name', 'tool_name', ...ARGUMENTS_KEYS];
/** What marks a message, or a part of one, that is well formed and calls nothing. */
const NO_CALL_KEYS = [
  ...HOLDER_KEYS,
  'role',
  'text',
  'summary',
  'functionResponse',
  'function_response',
];

/** Gemini leaves out empty arguments. Beside any other key, they may be under a name we lack. */
const BARE_CALL_KEYS = ['name', 'tool_name', 'id', 'call_id', 'type'];

function readCall(cells: Cells): Call | undefined {
  const keys = Object.keys(cells);
  const hasArguments = keys.some((key) => ARGUMENTS_KEYS.includes(key));
  if (!hasArguments && keys.some((key) => !BARE_CALL_KEYS.includes(key))) return undefined;
  const name = cells.name ?? cells.tool_name;
  const given = ARGUMENTS_KEYS.map((key) => cells[key]).find((cell) => cell != null && cell !== '');
  const parsed = structured(given ?? {});
  return typeof name === 'string' && name && isCells(parsed)
    ? { name, arguments: parsed }
    : undefined;
}

function callsIn(cell: Cell): Calls {
  if (Array.isArray(cell)) return cell.flatMap((item) => callsIn(structured(item)));
  if (!isCells(cell)) return [undefined];
  for (const key of ALTERNATIVES_KEYS) {
    const alternatives = cell[key];
    if (Array.isArray(alternatives)) return callsIn(alternatives.slice(0, 1));
  }
  // A message may have a name too, but it is that of the speaker.
  const isMessage = cell.role != null || cell.tool_calls != null;
  if (!isMessage && CALL_KEYS.some((key) => cell[key] != null)) return [readCall(cell)];
  for (const key of HOLDER_KEYS) {
    const held = cell[key] ?? null;
    const isProse = key === 'content' || key === 'output' || key === 'message';
    if (held === null || (isProse && typeof held === 'string')) continue;
    const calls = callsIn(structured(held));
    if (calls.length > 0) return calls;
  }
  return NO_CALL_KEYS.some((key) => key in cell) ? [] : [undefined];
}

const MENTIONS_CALL = /"(?:tool_calls|tool_name|function_call|functionCall|arguments|args)"/;

/** The calls in a cell, in order. An answer in prose or in JSON makes none. */
export function readCalls(cell: Cell): Calls {
  const calls = callsIn(structured(cell));
  return calls.some(Boolean) || MENTIONS_CALL.test(cellText(cell)) ? calls : [];
}

/** Scores the calls of one input against those of another, which must be well formed. */
export const callScorer =
  (
    [predictedInput, expectedInput]: [string, string],
    score: (predicted: Calls, expected: Call[]) => number | boolean,
  ) =>
  (values: Values): Outcome => {
    const reference = structured(values[expectedInput]!);
    const expected = callsIn(reference);
    if (expected.every((call) => call !== undefined)) {
      return scored(score(readCalls(values[predictedInput]!), expected));
    }
    return unscored(
      typeof reference === 'object'
        ? `A call in ${expectedInput} needs a \`name\`, and its \`arguments\` as an object.`
        : `Tool calls are a JSON object or list, and ${expectedInput} is neither.`,
    );
  };

/** One spelling for each number, however many digits it has. */
function canonicalNumber(text: string): string {
  const { sign, digits, exponent } = splitNumber(text);
  return digits === '0' ? '0' : `${sign}${digits}e${exponent}`;
}

/** Equal for values that are equal as JSON: key order and the spelling of numbers do not count. */
export function identity(cell: Cell): string {
  if (typeof cell === 'number' || isLosslessNumber(cell)) return canonicalNumber(cell.toString());
  if (Array.isArray(cell)) return `[${cell.map(identity).join()}]`;
  if (!isCells(cell)) return JSON.stringify(cell);
  const entries = Object.keys(cell).map((key) => `${JSON.stringify(key)}:${identity(cell[key]!)}`);
  return `{${entries.sort().join()}}`;
}
