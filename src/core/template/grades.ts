// What a template's own words say about its scale. This only ever offers or warns, or asks for a
// `scale` key: no score depends on it, so a template in any language works.
import type { Span } from './tokens.js';

export interface Grade extends Span {
  value: number;
}

export interface StatedScale {
  /** The grades of a rubric, or the two ends of a range. */
  grades: Grade[];
  form: 'rubric' | 'range';
}

const NUMBER = String.raw`[-+]?\d{1,3}(?:\.\d+)?`;

const RUBRIC_LINE = new RegExp(
  String.raw`^[ \t]*(?:[-*•] +)?[*_]*(?:(?:score|rating|grade) +)?(${NUMBER})[*_]*(?: points?)?` +
    String.raw`(?: \([^)\n]*\))?(?: ?[:=](?!\d)| [-–—] (?!\d))`,
  'dgim',
);

const RANGE = new RegExp(
  String.raw`\b(?:scale|score|rate|rating|grade|integer)\b[^.\n\d]{0,60}?(?<![\w-])(${NUMBER})` +
    String.raw`(?: \([^)\n]*\))?(?: to | ?[-–] ?|(?<=between \S+) and )(${NUMBER})(?! ?(?:\d|sentence|word))`,
  'di',
);

function gradeIn(match: RegExpExecArray, group: number): Grade {
  const [start, end] = match.indices?.[group] as [number, number];
  return { value: Number(match[group]), start, end };
}

export function statedScale(text: string): StatedScale | undefined {
  const rubric = [...text.matchAll(RUBRIC_LINE)].map((match) => gradeIn(match, 1));
  const range = RANGE.exec(text);
  const ends = range ? [gradeIn(range, 1), gradeIn(range, 2)] : [];
  const [low = 0, high = 0] = ends.map(({ value }) => value);
  const values = new Set(rubric.map(({ value }) => value));
  // A rubric may describe only some grades of the range.
  const rubricCovers = values.size > 1 && (low >= high || values.size > high - low);
  if (rubricCovers) return { form: 'rubric', grades: rubric };
  return low < high ? { form: 'range', grades: ends } : undefined;
}

const QUOTED = String.raw`(?:["'“‘\x60]|\*\*|\[\[)\p{L}[\p{L} _-]{0,24}(?:["'”’\x60]|\*\*|\]\])`;
const CAPITALS = String.raw`\b\p{Lu}[\p{Lu}_]{0,24}\b`;
const OPPOSITES = String.raw`\b(?:[Yy]es|[Nn]o|[Tt]rue|[Ff]alse|[Pp]ass|[Ff]ail|(?:[Ii]nc|[Cc])orrect)\b`;
const OPTION = `(?:${QUOTED}|${CAPITALS}|${OPPOSITES})`;
const OPTIONS = new RegExp(
  String.raw`${OPTION}(?:, ${OPTION}){0,10}(?:(?: if [^.\n]{1,120}?)?,? (?:or|ou|oder|o) |(?<=${OPPOSITES})/)${OPTION}`,
  'gu',
);
/** These words as verbs. After an article they name what is being judged. */
const ASKING =
  /(?<!\b(?:the|an?|this|its|each|model|assistant|generated|\w+'s) )\b(?:answer|respond|reply|output|return|say|print|classify|verdict|r[ée]pond\w*)\b/i;
const ASKING_FOR_ONE = /\b(?:single|one|only the|just the) (?:word|letter)\b/gi;
const LETTERED_LINE = /^[ \t]*\(([A-Z])\) /dgm;

function sentenceBefore(text: string, offset: number): string {
  return text.slice(Math.max(0, offset - 80), offset).replace(/^[^]*[.?\n]/, '');
}

/** Where the text asks for a word or a letter, and the ones that it offers. */
export function askedWords(text: string): (Span & { words: string[] }) | undefined {
  const asks = ({ index }: RegExpExecArray) => ASKING.test(sentenceBefore(text, index));
  const spanOf = (match: RegExpExecArray) => ({
    start: match.index,
    end: match.index + match[0].length,
  });
  const options = [...text.matchAll(OPTIONS)].find(asks);
  if (options) {
    const found = options[0].replace(/ if .*(?= or )/, '').match(new RegExp(OPTION, 'gu')) ?? [];
    const words = found.map((word) => word.replace(/^\P{L}+|\P{L}+$/gu, ''));
    return { ...spanOf(options), words };
  }
  const lettered = [...text.matchAll(LETTERED_LINE)];
  const words = lettered.map((match) => match[1] as string);
  const request = [...text.matchAll(ASKING_FOR_ONE)].find(asks);
  if (request) return { ...spanOf(request), words };
  const choosing = words.length > 1 && /\b(?:select|choos|pick)\w* one\b/i.test(text);
  return choosing ? { ...spanOf(lettered[0] as RegExpExecArray), words } : undefined;
}
