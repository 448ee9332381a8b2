// What the user's function may return.
import { inspect } from 'node:util';
import { isCells, structured } from '../../dataset/cells.js';
import type { Cell } from '../../dataset/types.js';
import type { ToolCall } from '../../models/types.js';
import type { Answer } from './messages.js';

const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

function refusal(value: unknown, expected: string): Answer {
  const shown = inspect(value, {
    depth: 1,
    maxArrayLength: 5,
    maxStringLength: 80,
    breakLength: Infinity,
  });
  return { error: `The function returned ${shown.slice(0, 200)}, not ${expected}.` };
}

export function outcomeOf(value: unknown): Answer {
  const { score: given = value, explanation } = fieldsOf(value);
  const score = typeof given === 'boolean' ? Number(given) : given;
  if (typeof score !== 'number' || !Number.isFinite(score)) {
    return refusal(value, 'a finite number, a boolean or { score, explanation }');
  }
  if (explanation == null) return { value: { status: 'scored', score } };
  const text = typeof explanation === 'string' ? explanation : inspect(explanation);
  return { value: { status: 'scored', score, explanation: text } };
}

/** Takes a call in Vertex AI's, OpenAI's or Gemini's shape. */
function toolCallOf(value: unknown): ToolCall | undefined {
  const call = fieldsOf(value);
  const { name, args, arguments: given = args } = fieldsOf(call.function ?? call);
  if (typeof name !== 'string') return undefined;
  const json = typeof given === 'string' ? given : JSON.stringify(given ?? {});
  const cell: Cell = structured(json);
  // Plain JSON survives the journey to the parent; exactly spelled numbers would not.
  return { name, arguments: isCells(cell) ? (JSON.parse(json) as typeof cell) : json };
}

export function generationOf(value: unknown, latencyMs: number): Answer {
  if (typeof value === 'string') return { value: { text: value, latencyMs } };
  const fields = fieldsOf(value);
  const text = fields.content ?? fields.text;
  const calls = fields.tool_calls ?? fields.toolCalls;
  if (typeof text === 'string' && calls == null) return { value: { text, latencyMs } };
  if ((typeof text === 'string' || text == null) && Array.isArray(calls)) {
    const toolCalls = calls.map(toolCallOf);
    if (toolCalls.every((call) => call !== undefined)) {
      return { value: { text: text ?? '', toolCalls, latencyMs } };
    }
  }
  return refusal(value, 'text or { content, tool_calls: [{ name, arguments }] }');
}
