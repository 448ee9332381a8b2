import { isCells, structured } from './cells.js';
import { isChat, readTurn } from './chat.js';
import { foldName } from './names.js';
import type { Cell, Cells, Row } from './types.js';

export const CHAT_KEYS = ['messages', 'contents'];

const RESPONSE_NAMES = ['response', 'prediction', 'candidatemodelresponse'];

interface ChatLog {
  from: string;
  messages: Cells[];
}

function ownLog(holder: Cells, prefix: string): ChatLog | undefined {
  for (const key of CHAT_KEYS) {
    const messages = structured(holder[key] ?? null);
    if (isChat(messages)) return { from: prefix + key, messages };
  }
  return undefined;
}

// Every row of every dataset comes through here, so ordinary text is turned away by one character.
const mayHoldLog = (cell: Cell): boolean =>
  typeof cell === 'string'
    ? cell[0] === '{' && CHAT_KEYS.some((key) => cell.includes(`"${key}"`))
    : typeof cell === 'object';

function findLog(cells: Cells): ChatLog | undefined {
  let log = ownLog(cells, '');
  for (const name in cells) {
    if (log) break;
    const cell = cells[name]!;
    if (name.length === 8 && CHAT_KEYS.includes(name.toLowerCase())) {
      const messages = structured(cell);
      if (isChat(messages)) return { from: name, messages };
    }
    const holder = mayHoldLog(cell) ? structured(cell) : null;
    if (isCells(holder)) log = ownLog(holder, `${name}.`);
  }
  return log;
}

/** Splits a log at the user's last message. */
function lastExchange(messages: Cells[], namesTools: boolean): Cells {
  const turns = messages.map(readTurn);
  const asked = turns.findLastIndex(({ role }) => role === 'user');
  const answered = turns.findLastIndex(({ role }) => role === 'assistant');
  const cells: Cells = {};
  if (asked >= 0) {
    cells.history = asked > 0 ? messages.slice(0, asked) : '';
    cells.prompt = turns[asked]!.text;
  }
  if (answered > asked) {
    const { text, calls } = turns[answered]!;
    const toolCalls = calls.map(({ name, input }) => ({ name, arguments: input }));
    cells.response = calls.length > 0 ? { content: text, tool_calls: toolCalls } : text;
    const trajectory = turns.slice(asked + 1).flatMap((turn) => turn.calls);
    // Where tools were expected, calling none is a result to score, not a missing cell.
    if (trajectory.length > 0 || namesTools) {
      cells.predicted_trajectory = trajectory.map(({ name, input }) => ({
        tool_name: name,
        tool_input: input,
      }));
    }
  }
  return cells;
}

/** Gives a row that holds a chat log the standard columns that it lacks. */
export function addChatColumns(row: Row): void {
  const log = findLog(row.cells);
  if (!log) return;
  const own = Object.keys(row.cells).map(foldName);
  const namesTools = own.includes('tools') || own.includes('referencetrajectory');
  const supplied = lastExchange(log.messages, namesTools);
  const columns = Object.keys(supplied).filter((name) =>
    (name === 'response' ? RESPONSE_NAMES : [foldName(name)]).every((it) => !own.includes(it)),
  );
  for (const name of columns) row.cells[name] = supplied[name]!;
  if (columns.length > 0) row.derived = { from: log.from, columns };
}
