// Tells placeholders from text. It works on offsets, so the template may sit in any kind of file.
import { findColumn } from '../dataset/names.js';
import type { Segment } from '../run/plan.js';
import { headOf, isNearMiss, isStandard, nearMisses } from './names.js';
import type { Scope } from './scope.js';
import { findTokens, spellingOf, type Token } from './tokens.js';

/** What a token is. All but the first three are mistakes. */
export type Reading = 'placeholder' | 'text' | 'escaped' | 'logic' | 'reply-format' | 'misspelled';

export interface ReadToken extends Token {
  reading: Reading;
}

const REPLY_WORDS = ['score', 'rating', 'label', 'explanation', 'choice'];

function tokenReader(tokens: Token[], scope: Scope): (token: Token) => Reading {
  const live = tokens.filter(({ escaped }) => !escaped);
  const namesOf = (some: Token[]) => new Set(some.map(({ name }) => name));
  const closed = new Set([...namesOf(live)].map((name) => name.toLowerCase()));
  const braced = [...namesOf(live.filter((token) => token.form === 'braces' && token.wellFormed))];
  const sourceOf = (name: string) => {
    const input = scope.bind(name)?.input;
    return input && JSON.stringify(input);
  };
  const bracedSources = new Set(braced.map(sourceOf));

  function isMention(name: string): boolean {
    const source = sourceOf(name);
    if (source && bracedSources.has(source)) return true;
    // Two columns may be near misses of each other, as `answer_a` and `answer_b` are.
    return braced.some((other) => isNearMiss(name, other) && !(source && sourceOf(other)));
  }

  return ({ form, name, wellFormed, escaped }) => {
    if (escaped) return 'escaped';
    if (form === 'logic') return 'logic';
    if (form === 'braces' && wellFormed) return 'placeholder';
    if (form === 'angles' && (closed.has(`/${name.toLowerCase()}`) || isMention(name))) {
      return 'text';
    }
    const isColumn = scope.bind(name) !== undefined;
    if (!wellFormed) return isColumn || isStandard(name) ? 'misspelled' : 'text';
    if (isColumn) return findColumn(name, REPLY_WORDS) ? 'reply-format' : 'placeholder';
    const head = headOf(name);
    const seemsMeant = isStandard(head) || nearMisses(head, scope.names).length > 0;
    return braced.length === 0 || seemsMeant ? 'placeholder' : 'text';
  };
}

export function readTemplate(text: string, scope: Scope): ReadToken[] {
  const tokens = findTokens(text);
  const read = tokenReader(tokens, scope);
  return tokens.map((token) => ({ ...token, reading: read(token) }));
}

export function templateSegments(text: string, tokens: ReadToken[]): Segment[] {
  const segments: Segment[] = [];
  let literal = '';
  let done = 0;
  for (const { reading, name, start, end } of tokens) {
    if (reading === 'escaped') {
      literal += text.slice(done, start - 1);
      done = start;
    } else if (reading === 'placeholder') {
      segments.push(literal + text.slice(done, start), { name });
      literal = '';
      done = end;
    }
  }
  return [...segments, literal + text.slice(done)].filter((segment) => segment !== '');
}

/** Template text that reads back as these segments: braces for placeholders, and text escaped. */
export function templateText(segments: readonly Segment[]): string {
  const spelled = (segment: Segment) =>
    typeof segment === 'string' ? segment : `{${spellingOf(segment.name)}}`;
  const whole = segments.map(spelled).join('').toLowerCase();
  const needsEscape = ({ form, name, escaped }: Token) =>
    escaped ||
    form !== 'angles' ||
    !(name.startsWith('/') || whole.includes(`</${name.toLowerCase()}>`));
  const escape = (text: string) =>
    findTokens(text)
      .filter(needsEscape)
      .reduceRight((rest, { start }) => `${rest.slice(0, start)}\\${rest.slice(start)}`, text);
  return segments
    .map((segment) => (typeof segment === 'string' ? escape(segment) : spelled(segment)))
    .join('');
}
