import { cellText, isCells, structured } from './cells.js';
import type { Cell, Cells } from './types.js';

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  text: string;
}

/** One message of a log, with its words apart from its tool calls. */
export interface Turn extends ChatMessage {
  calls: { name: Cell; input: Cell }[];
}

const ROLES = new Map<Cell | undefined, ChatMessage['role']>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['model', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

const LABELS = { system: 'System', user: 'User', assistant: 'Assistant', tool: 'Tool' };

function roleOf(message: Cell): ChatMessage['role'] | undefined {
  if (!isCells(message)) return undefined;
  const { role, content, parts, tool_calls, function_call } = message;
  // Gemini lets a user's turn go without a role.
  if (role == null) return Array.isArray(parts) && parts.every(isCells) ? 'user' : undefined;
  if (content === undefined && !parts && !tool_calls && !function_call) return undefined;
  return typeof role === 'string' ? ROLES.get(role.toLowerCase()) : undefined;
}

export const isChat = (cell: Cell): cell is Cells[] =>
  Array.isArray(cell) && cell.length > 0 && cell.every(roleOf);

const listOf = (cell: Cell | undefined): Cell[] =>
  Array.isArray(cell) ? cell : cell == null ? [] : [cell];

export function readTurn(message: Cells): Turn {
  const texts: string[] = [];
  const calls = [...listOf(message.tool_calls), ...listOf(message.function_call)];
  let role = roleOf(message)!;
  for (const part of listOf(message.parts ?? message.content ?? message.refusal)) {
    if (!isCells(part)) {
      texts.push(cellText(part));
      continue;
    }
    const call = part.functionCall ?? part.function_call;
    const result = part.functionResponse ?? part.function_response;
    if (call != null) calls.push(call);
    else if (result != null) texts.push(cellText(result));
    else if (!part.thought) texts.push(partText(part));
    if (result != null) role = 'tool';
  }
  return { role, text: texts.join('\n'), calls: calls.filter(isCells).map(readCall) };
}

/** Pictures and sound are named, since their bytes mean nothing as text. */
function partText(part: Cells): string {
  if (typeof part.text === 'string') return part.text;
  const media = /^(?:input_)?(?:image|audio|file|inline)/;
  const kind = Object.keys(part).find((key) => media.test(key) && part[key] != null);
  return kind ? `[${kind}]` : cellText(part);
}

function readCall(call: Cells): Turn['calls'][number] {
  const { name = '', arguments: json, args } = isCells(call.function) ? call.function : call;
  return { name, input: structured(json ?? args ?? {}) };
}

/** The messages of an OpenAI or Gemini list, also as JSON text. Any other cell has none. */
export function chatMessages(cell: Cell): ChatMessage[] | undefined {
  const list = structured(cell);
  if (!isChat(list)) return undefined;
  return list.map(readTurn).map(({ role, text, calls }) => {
    const lines = calls.map(({ name, input }) => `[calls ${cellText(name)}(${cellText(input)})]`);
    return { role, text: (text ? [text, ...lines] : lines).join('\n') };
  });
}

export const transcript = (messages: readonly ChatMessage[]): string =>
  messages.map(({ role, text }) => `${LABELS[role]}: ${text}`).join('\n');
