import type { CompletionItem } from 'vscode-languageserver';
import type { Position } from '../../core/problem.js';
import { offeredNames } from '../../core/template/offers.js';
import { lspRange } from '../positions.js';
import type { Analysis } from '../project.js';
import { nameOffer } from './describe.js';
import { headerOffers, type ListFiles } from './header-completion.js';
import { scopeOf } from './mentions.js';

const OPENED = /(?<![\\{])(\{{1,3}|<)((?<=\{\{) *)?([\p{L}\p{N}\p{M}_.]*)$/u;
const REST = /^[\p{L}\p{N}\p{M}_]*/u;

function placeholderOffers(analysis: Analysis, offset: number) {
  const { text } = analysis.file;
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  const [, opener, padding = '', typed = ''] = OPENED.exec(line.slice(-200)) ?? [];
  if (!opener) return undefined;
  const end = offset + (REST.exec(text.slice(offset))?.[0].length ?? 0);
  const closer = opener === '<' ? '>' : padding + '}'.repeat(opener.length);
  const isClosed = /^(?: *[}>]|\.[\p{L}_])/u.test(text.slice(end));
  const offers = offeredNames(scopeOf(analysis), typed).map((offered) => ({
    ...nameOffer(offered, analysis.profile),
    insertText: offered.name + (isClosed ? '' : closer),
  }));
  return { offers, span: { start: offset - typed.length, end } };
}

export async function complete(
  analysis: Analysis,
  position: Position,
  listFiles: ListFiles,
): Promise<CompletionItem[]> {
  const { file } = analysis;
  const offset = file.offset(position);
  const { header } = file.layout;
  const inHeader =
    header && offset >= header.start && (file.kind === 'eval' || offset < header.end);
  const found = inHeader
    ? await headerOffers(analysis, offset, listFiles)
    : placeholderOffers(analysis, offset);
  if (!found) return [];
  const range = lspRange(file.range(found.span));
  return found.offers.map(({ insertText, ...offer }, index) => ({
    ...offer,
    sortText: String(index).padStart(5, '0'),
    textEdit: { range, newText: insertText ?? offer.label },
  }));
}
