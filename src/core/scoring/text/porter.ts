// Porter's stemmer (1980) with the departures that NLTK makes by default, since rouge-score uses
// that. The stemmers on npm follow Porter's own revision, which differs on words such as "enjoy".

const IRREGULAR = new Map([
  ...Object.entries({ skies: 'sky', dying: 'die', lying: 'lie', tying: 'tie' }),
  ...['news', 'howe', 'proceed', 'exceed', 'succeed'].map((word) => [word, word] as const),
  ...['inning', 'outing', 'canning'].flatMap((word) => [
    [word, word] as const,
    [`${word}s`, word] as const,
  ]),
]);

/** A word as consonants and vowels: "toy" is `cvc`, and "syzygy" is `cvcvcv`. */
function shape(word: string): string {
  let result = '';
  let kind = 'v';
  for (const letter of word) {
    kind = 'aeiou'.includes(letter) || (letter === 'y' && kind === 'c') ? 'v' : 'c';
    result += kind;
  }
  return result;
}

/** Roughly the number of syllables. */
const measure = (stem: string): number => shape(stem).split('vc').length - 1;

const endsInConsonant = (stem: string): boolean => shape(stem).endsWith('c');

function isShort(stem: string): boolean {
  const form = shape(stem);
  return form === 'vc' || (measure(stem) === 1 && form.endsWith('cvc') && !/[wxy]$/.test(stem));
}

function dropPlural(word: string): string {
  if (/^.ies$/.test(word)) return word.slice(0, -1);
  return word.replace(/(?<=ss|i)es$|(?<!s)s$/, '');
}

function dropTense(word: string): string {
  if (word.endsWith('ied')) return word.slice(0, word.length === 4 ? -1 : -2);
  if (word.endsWith('eed')) return measure(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const stem = word.replace(/(?:ed|ing)$/, '');
  if (stem === word || !shape(stem).includes('v')) return word;
  if (/([^lsz])\1$/.test(stem) && endsInConsonant(stem)) return stem.slice(0, -1);
  return /(?:at|bl|iz)$/.test(stem) || isShort(stem) ? `${stem}e` : stem;
}

const turnFinalY = (word: string): string =>
  word.length > 2 && word.endsWith('y') && endsInConsonant(word.slice(0, -1))
    ? `${word.slice(0, -1)}i`
    : word;

/** Replaces the longest listed suffix, if what precedes it has at least this measure. */
function suffixStep(leastMeasure: number, suffixesByReplacement: Record<string, string>) {
  const groups = Object.values(suffixesByReplacement).map((suffixes) => `(${suffixes})`);
  const pattern = new RegExp(`(?:${groups.join('|')})$`);
  const replacements = Object.keys(suffixesByReplacement);
  return (word: string): string => {
    const match = pattern.exec(word);
    if (!match) return word;
    const stem = word.slice(0, match.index);
    if (measure(stem) < leastMeasure) return word;
    return stem + replacements[match.indexOf(match[0], 1) - 1];
  };
}

function dropFinalE(word: string): string {
  const stem = word.slice(0, -1);
  return word.endsWith('e') && measure(stem) > 0 && !isShort(stem) ? stem : word;
}

const STEPS = [
  dropPlural,
  dropTense,
  turnFinalY,
  suffixStep(1, { al: 'alli' }),
  suffixStep(1, {
    ate: 'ational|ation|ator',
    tion: 'tional',
    ence: 'enci',
    ance: 'anci',
    ize: 'izer|ization',
    ble: 'bli|biliti',
    ent: 'entli',
    e: 'eli',
    ous: 'ousli|ousness',
    al: 'alism|aliti',
    ive: 'iveness|iviti',
    ful: 'fulness|fulli',
    og: '(?<=l)ogi',
  }),
  suffixStep(1, { ic: 'icate|iciti|ical', al: 'alize', '': 'ative|ful|ness' }),
  suffixStep(2, {
    '': 'al|ance|ence|er|ic|able|ible|ant|ement|ment|ent|(?<=[st])ion|ou|ism|ate|iti|ous|ive|ize',
  }),
  dropFinalE,
  suffixStep(2, { '': '(?<=l)l' }),
];

/** Of a lower-case word. Like rouge-score, it leaves words of up to three letters alone. */
export const porterStem = (word: string): string =>
  word.length <= 3 ? word : (IRREGULAR.get(word) ?? STEPS.reduce((stem, step) => step(stem), word));
