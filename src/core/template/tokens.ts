// Finds whatever could be a placeholder. Which ones are depends on the columns, and is decided later.

/** Offsets into a text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  form: 'braces' | 'angles' | 'logic';
  /** What stands between the delimiters, trimmed. */
  name: string;
  nameSpan: Span;
  /** A name, written as a placeholder must be; not so `{Ground Truth}` or `{ response }`. */
  wellFormed: boolean;
  /** A backslash comes before `start`. */
  escaped: boolean;
}

const WORD = String.raw`[\p{L}\p{N}\p{M}_]`;
const NAME = String.raw`[\p{L}_]${WORD}*(?:\.${WORD}+)*`;
const PHRASE = String.raw`[^{}<>"\\\n]{1,100}`;

// Lengths are bounded, so that an opening which never closes costs no more than its own line.
const LOGIC = [
  String.raw`\{%(?:(?!%\}|\{(?!["']))[^]){0,500}%\}`,
  String.raw`\{#[^{}\n]{0,300}#\}`,
  String.raw`\{\{[~-]?\s*(?:[#/^>!&][^{}]{1,300}|else\s*)\}\}`,
  String.raw`\{\{[~-]\s*${NAME}\s*[~-]?\}\}`,
  String.raw`\{\{\s*${NAME}(?:\s*[|+*~]|\.?[[(]|\s+(?:if|or)\s)[^{}]{1,300}\}\}`,
  String.raw`\{${NAME}(?:\[[^{}\n]{1,100}|![rsa]|:[.,]\d*[dfg%]|:.?[<>^]\d+\w?)\}`,
].join('|');

const TOKEN = new RegExp(
  [
    `(?<logic>${LOGIC})`,
    String.raw`\{\{\{(?<triple>${PHRASE})\}\}\}`,
    String.raw`\{\{(?<double>${PHRASE}|\s*${NAME}\s*)\}\}`,
    String.raw`\{(?<single>${PHRASE}|${NAME})\}`,
    `<(?<angled>${PHRASE}|${NAME})>`,
  ].join('|'),
  'gu',
);

const WHOLE_NAME = new RegExp(`^${NAME}$`, 'u');

export const isName = (text: string): boolean => WHOLE_NAME.test(text);

export function findTokens(text: string): Token[] {
  return [...text.matchAll(TOKEN)].flatMap((match) => {
    const { logic, triple, double, single, angled } = match.groups ?? {};
    const inner = logic ?? triple ?? double ?? single ?? angled ?? '';
    const name = inner.trim();
    if (name === '') return [];
    const start = match.index;
    const nameStart = start + match[0].indexOf(name);
    return {
      form: logic ? 'logic' : angled ? 'angles' : 'braces',
      start,
      end: start + match[0].length,
      name,
      nameSpan: { start: nameStart, end: nameStart + name.length },
      wellFormed: isName(single ?? angled ?? name),
      escaped: text[start - 1] === '\\',
    };
  });
}

/** The nearest thing to a column's name that a placeholder can spell. */
export function spellingOf(column: string): string {
  if (isName(column)) return column;
  const words = column.toLowerCase().match(new RegExp(`${WORD}+`, 'gu')) ?? ['column'];
  return words.join('_').replace(/^(?![\p{L}_])/u, '_');
}
