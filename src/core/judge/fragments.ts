// Finds the parts of a reply that could state a verdict. Each step is one pass over the reply.
import { countOf } from '../text-file.js';

export interface Fragment {
  start: number;
  end: number;
  /** What a `[[5]]` or `[RESULT] 5` holds. Any other fragment is JSON, more or less. */
  marked?: string;
}

export interface Answer {
  /** Where the judge's thinking ends. */
  start: number;
  fragments: Fragment[];
}

const THINKING = 'think|thinking|thought|reasoning';
const OPENING = new RegExp(
  [
    String.raw`(?<thinking><(?:${THINKING})>)`,
    String.raw`(?<thought></(?:${THINKING})>)`,
    String.raw`\[\[(?<bracketed>[^[\]{\n]{1,80})\]\]`,
    String.raw`\[RESULT\][\s:*(]{0,20}(?<result>[^\s[][^\n[]{0,200})`,
    // A brace that no key follows is prose or code.
    String.raw`(?:\[\s{0,80})?\{\s{0,80}(?:["'“]|\w{1,40} ?:)`,
  ].join('|'),
  'gi',
);

/** Where the object or list that opens at `start` ends; -1 if it never does. */
function jsonEnd(reply: string, start: number): number {
  let depth = 0;
  let inString = false;
  const [open, close] = reply[start] === '[' ? '[]' : '{}';
  for (let at = start; at < reply.length; at++) {
    const character = reply[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === open) depth++;
    else if (character === close && --depth === 0) return at + 1;
  }
  return -1;
}

/** `undefined` when the reply stops inside its thinking or a verdict: all before is a draft. */
export function findAnswer(reply: string): Answer | undefined {
  let answer: Answer = { start: 0, fragments: [] };
  OPENING.lastIndex = 0;
  for (let match; (match = OPENING.exec(reply));) {
    const { thinking, thought, bracketed, result } = match.groups ?? {};
    const start = match.index;
    const marked = bracketed ?? result?.replace(/[\s.*)]+$/, '');
    if (thinking) {
      // Further into a line, the tag is being talked about.
      if (!/(?:^|[\n>}])[ \t]*$/.test(reply.slice(Math.max(0, start - 20), start))) continue;
      const end = reply.indexOf(`</${thinking.slice(1)}`, start);
      if (end < 0) return undefined;
      OPENING.lastIndex = end;
    } else if (thought) {
      // Some servers put the opening tag in the prompt, so the closing one is enough.
      answer = { start: OPENING.lastIndex, fragments: [] };
    } else if (marked !== undefined) {
      answer.fragments.push({ start, end: OPENING.lastIndex, marked });
    } else {
      const end = jsonEnd(reply, start);
      if (end < 0) return undefined;
      answer.fragments.push({ start, end });
      OPENING.lastIndex = end;
    }
  }
  return /\[\[[\w.-]*\]?$|\{\s*$/.test(reply.slice(-20)) ? undefined : answer;
}

const withoutSpace = (text: string): string => text.replace(/\s+/g, '');

/** Whether the judge is citing the fragment: in quotation marks, or word for word from the row. */
export function isQuoted(reply: string, { start, end }: Fragment, judged: () => string): boolean {
  const before = reply.slice(reply.lastIndexOf('\n', start) + 1, start);
  const after = reply.slice(end).split('\n', 1).join('');
  const fragment = reply.slice(start, end);
  const paired = (mark: string) =>
    countOf(mark, before.replaceAll('```', '')) % 2 === 1 && after.includes(mark);
  return (
    /^\s*>/.test(before) ||
    paired('"') ||
    paired('`') ||
    (before.endsWith("'") && after.startsWith("'")) ||
    countOf('“', before) > countOf('”', before) ||
    countOf('«', before) > countOf('»', before) ||
    withoutSpace(judged()).includes(withoutSpace(fragment))
  );
}
