import { distance } from 'fastest-levenshtein';
import { findColumn } from '../dataset/names.js';

export const BASELINE = 'baseline_model_response';

/** A template that reads one of these is given whichever of them the dataset has. */
export const RESPONSE_ALIASES = ['response', 'prediction', 'candidate_model_response'];

export const STANDARD_COLUMNS = [
  'prompt',
  'response',
  'reference',
  BASELINE,
  'history',
  'source',
  'context',
];

const listed = (names: string) => names.split(' ');

const RESPONSE_SYNONYMS = [
  ...RESPONSE_ALIASES,
  ...listed(
    'answer output completion reply actual_output model_output model_response model_answer',
  ),
  ...listed('generated_text generation actual predicted hypothesis translation summary'),
];

/** What other tools call each input. They are offered, never guessed. */
const SYNONYMS = [
  RESPONSE_SYNONYMS,
  listed('prompt query question input user_input instruction request user_message message'),
  listed(
    'reference ground_truth expected expected_output expected_answer expected_response ' +
      'reference_answer ideal gold target truth label answer',
  ),
  listed('context contexts retrieved_contexts retrieval_context documents passage'),
  listed('history chat_history conversation messages'),
  listed('source src source_text'),
  [BASELINE, 'baseline', 'baseline_response'],
  listed('reference_trajectory expected_tool_use expected_tool_calls expected_trajectory'),
  listed('predicted_trajectory trajectory tool_calls tool_use'),
];

const isAmong = (names: string[]) => (name: string) => findColumn(name, names) !== undefined;

export const isResponse = isAmong(RESPONSE_ALIASES);
export const isBaseline = isAmong([BASELINE]);
export const isStandard = isAmong([...STANDARD_COLUMNS, ...RESPONSE_ALIASES]);
export const soundsLikeResponse = isAmong(RESPONSE_SYNONYMS);

/**
 * The inputs that a heading of several words could stand for. It must end in a synonym, and its
 * first one decides: "Agent Reply" is a response, "Expected Reply" a reference, "Reply ID" neither.
 */
function synonymsOf(heading: string): string[][] {
  const groupsOf = (word: string) => SYNONYMS.filter((group) => isAmong(group)(word));
  const whole = groupsOf(heading);
  if (whole.length > 0) return whole;
  const known = heading.split(/[\s_-]+|(?<=\p{Ll})(?=\p{Lu})/u).map(groupsOf);
  return known.at(-1)?.length ? known.find((groups) => groups.length > 0)! : [];
}

/** Looser than `soundsLikeResponse`, so only for what is shown or offered. */
export const mayBeResponse = (name: string): boolean =>
  synonymsOf(name).includes(RESPONSE_SYNONYMS);

/** The column that `a.b` starts from. */
export const headOf = (name: string): string => name.split('.', 1)[0] as string;

const SHORT_NAME = 4;

const editsBetween = (a: string, b: string) => distance(a.toLowerCase(), b.toLowerCase());

export function isNearMiss(a: string, b: string): boolean {
  const allowed = Math.min(a.length, b.length) <= SHORT_NAME ? 1 : 2;
  return Math.abs(a.length - b.length) <= allowed && editsBetween(a, b) <= allowed;
}

/** The nearest first. */
export function nearMisses(name: string, names: readonly string[]): string[] {
  return names
    .filter((other) => isNearMiss(name, other) || isAmong([other])(name))
    .sort((a, b) => editsBetween(name, a) - editsBetween(name, b));
}

/** What the writer of `name` may have meant: near misses, then synonyms, then longer names. */
export function likelyNames(name: string, names: readonly string[]): string[] {
  const groups = SYNONYMS.filter((group) => isAmong(group)(name));
  const isAkin = (other: string) => groups.some((group) => synonymsOf(other).includes(group));
  const containing = (other: string) =>
    name.length > 2 && other.toLowerCase().includes(name.toLowerCase());
  return [
    ...new Set([
      ...nearMisses(name, names),
      ...groups.flat().flatMap((synonym) => findColumn(synonym, names) ?? []),
      ...names.filter(isAkin),
      ...names.filter(containing),
    ]),
  ];
}

export const didYouMean = (name: string | undefined): string =>
  name === undefined ? '' : ` Did you mean "${name}"?`;
