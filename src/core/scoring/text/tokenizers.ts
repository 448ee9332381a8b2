// Each tokenizer is one regular expression, built on first use since Unicode classes compile slowly.

export type Tokenizer = (text: string) => string[];

/** ROUGE's tokenizers emit this between lines, which only `rouge_l_sum` heeds. */
export const LINE_BREAK = '\n';

const raw = String.raw;

// The reference libraries are in Python, whose white space is not JavaScript's `\s`.
const SPACE = raw`[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]`;
const space = new RegExp(SPACE);
const spaces = new RegExp(`${SPACE}+`, 'g');

/** Scripts that put no spaces between words. */
const UNSPACED = raw`[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;

const ASCII_SYMBOL = raw`[!-&\(-+\/:-@\[-\x60\{-~]`;

/** What sacreBLEU takes for Chinese: it includes dashes, quotes and arrows, and no astral plane. */
const CHINESE = raw`[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]`;

/** Unbounded repeats overflow the matcher's stack on a word of some millions of letters. */
const MAX_RUN = 100_000;
const MORE = `{0,${MAX_RUN - 1}}`;

function matching(source: string): Tokenizer {
  let pattern: RegExp | undefined;
  return (text) => text.match((pattern ??= new RegExp(source, 'gv'))) ?? [];
}

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && space.test(text[end - 1]!)) end--;
  return text.slice(0, end);
}

function trim(text: string): string {
  let start = 0;
  while (start < text.length && space.test(text[start]!)) start++;
  return trimEnd(text.slice(start));
}

export const withoutSpaces = (text: string): string => text.replace(spaces, '');

/**
 * A word as the mteval family of tokenizers leaves it: punctuation stays only inside a number.
 * They rewrite the text two characters at a time, so whether the last of several stops clings to
 * a digit after it depends on whether the stops before it pair up.
 */
function word(letter: string, digit: string, stop: string): string {
  const runStart = `(?:^|${digit}|[^${digit}${stop}]${stop})`;
  const clinging = `${stop}(?=${digit})(?<=${runStart}(?:${stop}${stop})*${stop})`;
  return `(?:${letter}|${clinging}){1,${MAX_RUN}}(?:${stop}$(?<=${digit}${stop}))?`;
}

function asciiWords(symbol: string): Tokenizer {
  const letter = raw`(?:[^${SPACE}${symbol}.,\-]|(?<!\d)-)`;
  return matching(`${word(letter, raw`\d`, '[.,]')}|[^${SPACE}]`);
}

const PUNCTUATION = raw`[\p{P}--[\\${UNSPACED}]]`;
const vertexWords = matching(
  [
    word(raw`[^${SPACE}${PUNCTUATION}\p{S}${UNSPACED}]`, raw`[\p{Nd}--${UNSPACED}]`, PUNCTUATION),
    raw`${UNSPACED}\p{M}${MORE}`,
    `[^${SPACE}]`,
  ].join('|'),
);
const words13a = asciiWords(ASCII_SYMBOL);
const chineseWords = asciiWords(ASCII_SYMBOL + CHINESE);

function undoMarkup(text: string): string {
  if (!/[<&\n]/.test(text)) return text;
  return text
    .replaceAll('<skipped>', '')
    .replaceAll('-\n', '')
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
}

export const bleuTokenizers = {
  default: (text) => vertexWords(trimEnd(text).normalize()),
  '13a': (text) => words13a(` ${undoMarkup(trimEnd(text))} `),
  zh: (text) => chineseWords(trim(text)),
  char: (text) => [...withoutSpaces(text)],
} satisfies Record<string, Tokenizer>;

const unicodeWords = matching(
  raw`[[\p{L}\p{N}]--${UNSPACED}][[\p{L}\p{N}\p{M}]--${UNSPACED}]${MORE}|[\p{L}\p{N}]\p{M}${MORE}|\n`,
);

export const rougeTokenizers = {
  default: (text) => unicodeWords(text.normalize().toLowerCase()),
  ascii: (text) => text.toLowerCase().match(/[a-z0-9]+|\n/g) ?? [],
} satisfies Record<string, Tokenizer>;

const answerWords = matching(raw`${UNSPACED}\p{M}${MORE}|[^${SPACE}][^${SPACE}${UNSPACED}]${MORE}`);
const answerParts = matching(raw`[^\p{P}$+<=>\^\x60\|~]{1,${MAX_RUN}}`);

/** SQuAD's tokens, with the punctuation and the words of other scripts treated likewise. */
export const answerTokenizer: Tokenizer = (text) =>
  answerWords(answerParts(text.normalize().toLowerCase()).join(''));
