// Writes Python. Users' text gets into a program through `literal`, `comment` and `Names` alone.

const WIDTH = 88;
const INDENT = '    ';

/** Characters that end a line, hide, or reorder the text around them. */
const UNSEEN = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\uFEFF]/gu;

const KEYWORDS = new Set(
  (
    'False None True and as assert async await break class continue def del elif else except ' +
    'finally for from global if import in is lambda nonlocal not or pass raise return try while ' +
    'with yield self __debug__'
  ).split(' '),
);

/** Python that is already written. */
export class Code {
  constructor(readonly text: string) {}
}

/** The same in Python, JSON and YAML. */
const escaped = (character: string) =>
  ({ '\n': '\\n', '\t': '\\t', '\r': '\\r' })[character] ??
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

function quoted(text: string): string {
  const quote = text.includes('"') && !text.includes("'") ? "'" : '"';
  const body = text.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`);
  return quote + body.replace(UNSEEN, escaped) + quote;
}

/** A template as it reads. It starts at the margin, so it is only for a constant. */
export function blockString(text: string): string {
  const body = text
    .replaceAll('\\', '\\\\')
    .replace(/"(?=""|"?$)/g, '\\"')
    .replace(UNSEEN, (character) => (character === '\n' ? character : escaped(character)))
    // Editors trim spaces at the end of a line.
    .replace(/ (?=\n)/g, '\\x20');
  return `"""\\\n${body}"""`;
}

export const indent = (code: string): string => code.replace(/(?<![^\n])(?=[^\n])/g, INDENT);

/** On one line if that is short, and otherwise one item to a line. Comments take no comma. */
function bracketed(open: string, items: string[], close: string): string {
  const line = open + items.join(', ') + close;
  const isComment = (item: string) => item.startsWith('#');
  if (line.length <= WIDTH - 28 && !line.includes('\n') && !items.some(isComment)) return line;
  const lines = items.map((item) => (isComment(item) ? item : `${item},`));
  return `${open}\n${indent(lines.join('\n'))}\n${close}`;
}

function wrapped(text: string, width: number): string[] {
  const pattern = new RegExp(
    String.raw`[^\n]{0,${width}}(?:\n|$)|[^\n]{0,${width}} |[^ \n]+[ \n]?`,
    'gu',
  );
  return (text.match(pattern) ?? []).filter(Boolean);
}

export function literal(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'number') return String(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null || value === undefined) return 'None';
  if (typeof value === 'string') {
    const pieces = value.length > WIDTH - 28 ? wrapped(value, WIDTH - 20) : [];
    return pieces.length > 1 ? `(\n${indent(pieces.map(quoted).join('\n'))}\n)` : quoted(value);
  }
  if (Array.isArray(value)) return bracketed('[', value.map(literal), ']');
  const pairs = value instanceof Map ? [...(value as Map<string, unknown>)] : Object.entries(value);
  const entries = pairs.map(([key, item]) => `${quoted(key)}: ${literal(item)}`);
  return bracketed('{', entries, '}');
}

/** Keywords whose value is `undefined` are left out. `first` holds comments and other arguments. */
export function call(callee: string, keywords: object, first: string[] = []): Code {
  const named = Object.entries(keywords)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) =>
      /^[a-z_]\w*$/i.test(key) && !KEYWORDS.has(key)
        ? `${key}=${literal(value)}`
        : `**{${quoted(key)}: ${literal(value)}}`,
    );
  return new Code(callee + bracketed('(', [...first, ...named], ')'));
}

/** Prose, wrapped. It must not be in a file's first two lines, where Python looks for an encoding. */
export function comment(text: string, bullet = ''): string {
  return wrapped(text.replace(UNSEEN, escaped), WIDTH - 4)
    .map((line, index) => `# ${index === 0 ? bullet : ' '.repeat(bullet.length)}${line.trim()}`)
    .join('\n');
}

export const KEPT = '# evalpad: ';

/** One comment for each key that is set, in JSON, for import to read back. */
export function keptComments(keys: object): string[] {
  const json = (value: unknown) =>
    JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
  return Object.entries(keys)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${KEPT}${key}: ${json(value).replace(UNSEEN, escaped)}`);
}

/** Hands out ASCII identifiers, each once. */
export class Names {
  private readonly taken: Set<string>;

  constructor(reserved: Iterable<string> = []) {
    this.taken = new Set(reserved);
  }

  take(wanted: string, isVariable = true): string {
    const plain = wanted.normalize('NFKD').replace(/\p{M}/gu, '').replace(/\W+/g, '_');
    const stem = /[a-z]/i.test(plain) ? plain.replace(/^(?=\d)/, '_') : 'value';
    const isFree = (name: string) => !this.taken.has(name) && !(isVariable && KEYWORDS.has(name));
    let name = stem;
    for (let count = 2; !isFree(name); count++) name = `${stem}_${count}`;
    this.taken.add(name);
    return name;
  }
}
