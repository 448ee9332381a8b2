// A file's free-form template: its mistakes, and its placeholders bound.
import type { Fix, Location, Problem } from '../../problem.js';
import type { Segment } from '../../run/plan.js';
import { readTemplate, templateSegments, type ReadToken } from '../../template/analyse.js';
import { spellingOf, type Span } from '../../template/tokens.js';
import type { DefinitionFile } from '../definition-file.js';
import { errorAt, replacing } from '../evaluation.js';
import type { Binder } from './binder.js';

export function inBody(file: DefinitionFile, { start, end }: Span): Required<Location> {
  const offset = file.layout.body.start;
  return file.locate({ start: offset + start, end: offset + end });
}

const escaping = (file: DefinitionFile, { start }: Span): Fix[] =>
  replacing(inBody(file, { start, end: start }), '\\', 'Escape it, to send it as text');

function mistake(file: DefinitionFile, token: ReadToken): Problem | undefined {
  const at = inBody(file, token);
  const written = file.body.slice(token.start, token.end);
  const braced = `{${spellingOf(token.name)}}`;
  const fixes = [...replacing(at, braced), ...escaping(file, token)];
  switch (token.reading) {
    case 'logic': {
      const message = 'Template logic is not run. Put the value in a column, or escape this text.';
      return errorAt(at, 'template-logic', message, { fixes: escaping(file, token) });
    }
    case 'reply-format': {
      const risk = 'may be a reply format, and filling it would show the judge the answer';
      const message = `${written} names a column but ${risk}. Write ${braced} to read the column.`;
      return errorAt(at, 'reply-format', message, { fixes: fixes.toReversed() });
    }
    case 'misspelled':
      return errorAt(
        at,
        'misspelled-placeholder',
        `${written} is not a placeholder. Write ${braced}.`,
        { fixes },
      );
    default:
      return undefined;
  }
}

export interface Body {
  segments: Segment[];
  placeholders: ReadToken[];
}

export function checkBody(file: DefinitionFile, binder: Binder): Body {
  const tokens = readTemplate(file.body, binder.scope);
  binder.problems.push(...tokens.flatMap((token) => mistake(file, token) ?? []));
  const placeholders = tokens.filter(({ reading }) => reading === 'placeholder');
  for (const token of placeholders) {
    const at = inBody(file, token.nameSpan);
    const fixes = (columns: string[]) => [
      ...columns.flatMap((column) => replacing(at, spellingOf(column))),
      ...escaping(file, token),
    ];
    binder.bind(token.name, { at, fixes, mapIn: { file, path: [] } });
  }
  return { segments: templateSegments(file.body, tokens), placeholders };
}
