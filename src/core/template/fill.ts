import { cellText } from '../dataset/cells.js';
import { chatMessages, transcript } from '../dataset/chat.js';
import type { Cell } from '../dataset/types.js';
import type { Segment } from '../run/plan.js';

/** Where a placeholder's value sits in the filled text. */
export interface Mark {
  name: string;
  start: number;
  end: number;
}

/** A cell as a model reads it. */
export function valueText(cell: Cell): string {
  const messages = chatMessages(cell);
  return messages ? transcript(messages) : cellText(cell);
}

/** One pass, so a value is never read as a template. A placeholder with no value is left empty. */
export function fillTemplate(
  segments: readonly Segment[],
  values: Readonly<Record<string, Cell | undefined>>,
): { text: string; marks: Mark[] } {
  let text = '';
  const marks: Mark[] = [];
  for (const segment of segments) {
    if (typeof segment === 'string') {
      text += segment;
      continue;
    }
    const { name } = segment;
    const start = text.length;
    if (Object.hasOwn(values, name)) text += valueText(values[name] ?? '');
    marks.push({ name, start, end: text.length });
  }
  return { text, marks };
}
