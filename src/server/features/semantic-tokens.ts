// A grammar cannot know the columns, so it marks whatever looks like a placeholder. This corrects it.
import { SemanticTokensBuilder, type SemanticTokens } from 'vscode-languageserver';
import { locateInBody } from '../../core/files/check/template.js';
import { lspRange } from '../positions.js';
import type { Analysis } from '../project.js';

export const TOKEN_TYPES = ['placeholder', 'templateText'];

export function semanticTokens({ file, own, profile }: Analysis): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  for (const token of own?.tokens ?? []) {
    const { reading, name, wellFormed } = token;
    const { start, end } = lspRange(locateInBody(file, token).range);
    if (!wellFormed || reading === 'escaped' || start.line !== end.line) continue;
    const isBound = reading === 'placeholder' && (!profile || own?.binder.scope.bind(name)?.input);
    builder.push(start.line, start.character, token.end - token.start, isBound ? 0 : 1, 0);
  }
  return { data: builder.build().data };
}
