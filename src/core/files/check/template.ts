import { replaceFix, type Fix, type Problem } from '../../problem.js';
import type { Segment } from '../../run/plan.js';
import { readTemplate, templateSegments, type ReadToken } from '../../template/analyse.js';
import { findTokens, spellingOf, type Span } from '../../template/tokens.js';
import { escapeFix, mappingFix, type Binder, type Use } from './binder.js';
import type { DefinitionFile } from '../definition-file.js';

export interface CheckedTemplate {
  segments: Segment[];
  /** Their offsets count from the start of the body. */
  tokens: ReadToken[];
  uses: Use[];
}

export function locateInBody(file: DefinitionFile, { start, end }: Span) {
  const offset = file.layout.body.start;
  return file.locate({ start: offset + start, end: offset + end });
}

function mistakeIn(file: DefinitionFile, token: ReadToken, binder: Binder): Problem[] {
  const { reading, name, form } = token;
  if (reading === 'placeholder' || reading === 'text' || reading === 'escaped') return [];
  const at = locateInBody(file, token);
  const written = file.body.slice(token.start, token.end);
  const report = (code: string, message: string, ...fixes: Fix[]): Problem[] => [
    { code, severity: 'error', message, ...at, fixes: [...fixes, escapeFix(at.range)] },
  ];
  if (reading === 'logic') {
    const message = 'Template logic is not run. Put the finished text in a column, and read that.';
    return report('template-logic', message);
  }
  if (reading === 'reply-format') {
    const message =
      `${written} may describe the reply, and filling it from the "${name}" column would show ` +
      `the model the answer. Write {${name}} to read the column, or \\${written} to send it as text.`;
    return report('reply-format', message, replaceFix(at.range, `{${name}}`));
  }
  const spelling = spellingOf(name);
  const right = form === 'angles' ? `<${spelling}>` : `{${spelling}}`;
  const fix = replaceFix(at.range, right);
  const needsMapping = binder.scope.bind(name) && !binder.scope.bind(spelling);
  const mapping = needsMapping && binder.home && mappingFix(binder.home, spelling, name);
  if (mapping) fix.edits.push(...mapping.edits);
  const advice = needsMapping ? `Write ${right}, and map it to the column.` : `Write ${right}.`;
  return report('misspelled-placeholder', `${written} is not a placeholder. ${advice}`, fix);
}

/** Reads a file's body. Its mistakes are added to the binder's problems. */
export function checkTemplate(file: DefinitionFile, binder: Binder): CheckedTemplate {
  const tokens = readTemplate(file.body, binder.scope);
  binder.problems.push(...tokens.flatMap((token) => mistakeIn(file, token, binder)));
  const uses = tokens
    .filter(({ reading }) => reading === 'placeholder')
    .map((token) => ({
      name: token.name,
      at: locateInBody(file, token.nameSpan),
      written: true,
      escapeAt: locateInBody(file, token).range,
    }));
  return { segments: templateSegments(file.body, tokens), tokens, uses };
}

/** A system instruction is sent as written, which its writer may not expect. */
export function checkSystemInstruction(file: DefinitionFile, { scope, problems }: Binder): void {
  const token = findTokens(file.keys.system_instruction ?? '').find(
    ({ form, wellFormed, name }) => form === 'braces' && wellFormed && scope.bind(name),
  );
  if (!token) return;
  problems.push({
    code: 'unfilled-placeholder',
    severity: 'warning',
    message: `A system instruction is sent as written, so {${token.name}} is not filled in. Move it to the template.`,
    ...file.valueAt(['system_instruction']),
  });
}
