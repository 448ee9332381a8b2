// What a reply states as its verdict, before that is held against the scale.
import { jsonrepair } from 'jsonrepair';
import { findAnswer, isQuoted, type Fragment } from './fragments.js';

export interface Statement {
  verdict: unknown;
  explanation: string;
}

// Weighing a fragment takes a pass over the reply, and repairing one can take more.
const MAX_FRAGMENTS = 32;
const MAX_REPAIRED_LENGTH = 20_000;

const NO_VERDICT = 'The reply holds no verdict.';
const BROKEN = 'The verdict in the reply is not readable JSON.';

function field(object: unknown, name: string): unknown {
  if (typeof object !== 'object' || object === null) return undefined;
  if (Array.isArray(object)) return object.length === 1 ? field(object[0], name) : undefined;
  return Object.entries(object).findLast(([key]) => key.toLowerCase() === name)?.[1];
}

function statementIn(json: string, key: string): Statement | undefined {
  const object: unknown = JSON.parse(json);
  const verdict = field(object, key);
  if (verdict === undefined) return undefined;
  const explanation = field(object, 'explanation') ?? field(object, 'reasoning') ?? '';
  return {
    verdict,
    explanation: typeof explanation === 'string' ? explanation : JSON.stringify(explanation),
  };
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A repair may mend anything but the verdict: it would make 4 of `4,5`, and 0 of `-`. */
function repairedStatement(json: string, key: string): Statement | undefined {
  if (json.length > MAX_REPAIRED_LENGTH) return undefined;
  const statement = attempt(() => statementIn(jsonrepair(json), key));
  const written = new RegExp(
    String.raw`\b${key}["'”]?\s*:\s*["'“]?((?:[^"'”,}\n]|,\d){0,80})`,
    'gi',
  );
  const spelling = [...json.matchAll(written)].at(-1)?.[1]?.split('//')[0]?.trim();
  if (!statement || !spelling) return undefined;
  const { verdict } = statement;
  return verdict === spelling || verdict === Number(spelling) ? statement : undefined;
}

/**
 * The last JSON verdict after any thinking, or else the last marked one; otherwise, why there is
 * none. `judged` gives the row's text, to tell the judge's words from those that it repeats.
 */
export function findStatement(
  reply: string,
  key: string,
  judged: () => string,
): Statement | string {
  const plain = reply.startsWith('{') && attempt(() => statementIn(reply, key));
  if (plain) return plain;
  if (!reply.trim()) return 'The reply is empty.';
  const answer = findAnswer(reply);
  if (!answer) return 'The reply breaks off before its verdict is complete.';

  const prose = ({ start, end }: Fragment) =>
    (reply.slice(answer.start, start) + reply.slice(end)).replace(/```(?:json)?/gi, '').trim();
  const isOwn = (fragment: Fragment) =>
    /^[`"'\s]*$/.test(prose(fragment)) || !isQuoted(reply, fragment, judged);
  const lastFirst = answer.fragments.slice(-MAX_FRAGMENTS).reverse();
  const keyed = new RegExp(`["'“]${key}["'”]\\s*:|[{,]\\s*${key}\\s*:`, 'i');

  let weighedFrom = reply.length;
  for (const fragment of lastFirst) {
    // A verdict's key outside any object is the tail of one that was split in the wrong place.
    if (keyed.test(reply.slice(fragment.end, weighedFrom))) return BROKEN;
    weighedFrom = fragment.start;
    const json = reply.slice(fragment.start, fragment.end);
    if (fragment.marked !== undefined || !keyed.test(json) || !isOwn(fragment)) continue;
    const statement = attempt(() => statementIn(json, key)) ?? repairedStatement(json, key);
    if (!statement) return BROKEN;
    return { ...statement, explanation: statement.explanation || prose(fragment) };
  }
  if (answer.fragments.length > MAX_FRAGMENTS) return NO_VERDICT;
  const marker = lastFirst.find((fragment) => fragment.marked !== undefined && isOwn(fragment));
  if (!marker) return NO_VERDICT;
  return { verdict: marker.marked, explanation: reply.slice(answer.start).trim() };
}
