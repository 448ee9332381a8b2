// Renames a placeholder and keeps what it reads: the dataset is never rewritten, so a mapping is added.
import type * as lsp from 'vscode-languageserver';
import { foldName } from '../../core/dataset/names.js';
import type { KeyPath } from '../../core/files/definition-file.js';
import { layoutOf } from '../../core/files/source.js';
import { applyEdits, setKey } from '../../core/files/write.js';
import type { Position, Range, TextEdit } from '../../core/problem.js';
import { headOf } from '../../core/template/names.js';
import { isName } from '../../core/template/tokens.js';
import { lspEdit, lspRange } from '../positions.js';
import type { Analysis } from '../project.js';
import { mentionAt, mentionsIn, scopeOf, type Mention } from './mentions.js';

type Placeholder = Mention & { kind: 'placeholder' };

/** Of `a.b`, only `a` is the placeholder's own name. */
function headRange({ file }: Analysis, { name, range }: Placeholder): Range {
  const start = file.text.indexOf(headOf(name), file.offset(range.start));
  return file.range({ start, end: start + headOf(name).length });
}

function placeholderAt(analysis: Analysis, position: Position): Placeholder | undefined {
  const mention = mentionAt(analysis, position);
  const isOwn = analysis.own && !analysis.file.isBroken;
  return isOwn && mention?.kind === 'placeholder' ? mention : undefined;
}

export function prepareRename(analysis: Analysis, position: Position): lsp.Range | undefined {
  const placeholder = placeholderAt(analysis, position);
  return placeholder && lspRange(headRange(analysis, placeholder));
}

/** The keys that make the new name mean what the old one did. */
function keptMeaning(analysis: Analysis, old: string, name: string): [KeyPath, unknown][] {
  const { file, own } = analysis;
  const scope = scopeOf(analysis);
  const { input, mappedBy } = scope.bind(old) ?? {};
  const keys: [KeyPath, unknown][] = [];
  const isMappedHere = Object.hasOwn(file.keys.column_mapping ?? {}, mappedBy ?? '');
  const isSame = JSON.stringify(scope.bind(name)?.input) === JSON.stringify(input);
  // A name that read nothing has no meaning to keep.
  if (!isMappedHere && (!scope.profile || (input && !isSame))) {
    keys.push([['column_mapping', name], input?.from === 'dataset' ? input.path.join('.') : old]);
  }
  const pair = own?.value.kind === 'pairwise' && !file.keys.pair && own.value.pair;
  if (pair && Object.values(pair).includes(old)) {
    const renamed = Object.entries(pair).map(([side, each]) => [side, each === old ? name : each]);
    keys.push([['pair'], Object.fromEntries(renamed)]);
  }
  return keys;
}

export function rename(
  analysis: Analysis,
  position: Position,
  name: string,
): lsp.WorkspaceEdit | { refusal: string } {
  const { file } = analysis;
  const placeholder = placeholderAt(analysis, position);
  if (!placeholder) return { refusal: 'Only a placeholder can be renamed.' };
  if (!isName(name) || name.includes('.')) {
    return { refusal: 'A name is letters, digits and _, and does not start with a digit.' };
  }
  const old = headOf(placeholder.name);
  const placeholders = mentionsIn(analysis).filter((mention) => mention.kind === 'placeholder');
  const named = (wanted: string) =>
    placeholders.filter((other) => foldName(headOf(other.name)) === foldName(wanted));
  if (foldName(name) !== foldName(old) && named(name).length > 0) {
    return { refusal: `This file already has a placeholder named ${name}.` };
  }
  const edits: TextEdit[] = named(old).map((each) => ({
    range: headRange(analysis, each),
    text: name,
  }));
  const keys = keptMeaning(analysis, old, name);
  if (keys.length === 0) return lspEdit(file.file, edits);

  // Changes to the front matter may overlap, so they are made in turn and sent as one.
  const changed = keys.reduce(
    (text, [path, value]) => applyEdits(text, setKey(text, file.kind, path, value)),
    applyEdits(file.text, edits),
  );
  const bodyStart = file.layout.body.start;
  const header = changed.slice(0, layoutOf(changed, file.kind).body.start);
  return lspEdit(file.file, [
    { range: file.range({ start: 0, end: bodyStart }), text: header },
    ...edits.filter(({ range }) => file.offset(range.start) >= bodyStart),
  ]);
}
