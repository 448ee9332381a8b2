import { counted } from '../../core/report/format.js';
import type { RowRequest } from '../../core/run/requests.js';

/** Longer values take a page too long to lay out on each keystroke. */
const LONGEST_VALUE = 20_000;

function shortText(text: string): string {
  if (text.length <= LONGEST_VALUE) return text;
  const hidden = counted(text.length - LONGEST_VALUE, 'more character');
  return `${text.slice(0, LONGEST_VALUE)}… (${hidden})`;
}

export const hasLongValue = (sent: RowRequest): boolean =>
  'marks' in sent && sent.marks.some(({ start, end }) => end - start > LONGEST_VALUE);

/** Cuts the long values of a request, and none of its template. */
export function shorten(sent: RowRequest): RowRequest {
  if (!('marks' in sent) || !hasLongValue(sent)) return sent;
  const { messages } = sent.request;
  const last = messages.at(-1)!;
  let text = '';
  let from = 0;
  const marks = sent.marks.map(({ name, start, end }) => {
    const before = text + last.text.slice(from, start);
    text = before + shortText(last.text.slice(start, end));
    from = end;
    return { name, start: before.length, end: text.length };
  });
  text += last.text.slice(from);
  const request = { ...sent.request, messages: messages.with(-1, { ...last, text }) };
  return { ...sent, marks, request };
}
