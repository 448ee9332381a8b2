import type { DocumentLink, Location } from 'vscode-languageserver';
import { foldName } from '../../core/dataset/names.js';
import type { Position } from '../../core/problem.js';
import { headOf } from '../../core/template/names.js';
import { lspLocation, lspRange, uriOf } from '../positions.js';
import type { Analysis } from '../project.js';
import { mentionAt, mentionsIn, type Mention } from './mentions.js';

export function definition(analysis: Analysis, position: Position): Location[] {
  const mention = mentionAt(analysis, position);
  if (!mention || mention.kind === 'computed') return [];
  if (mention.kind === 'file') return [lspLocation({ file: mention.path })];
  const { input, column } = mention.binding ?? {};
  const { profile, evaluation } = analysis;
  if (column && profile) {
    const range = { start: column.definedAt, end: column.definedAt };
    return [lspLocation({ file: profile.path, range })];
  }
  const { candidates, baseline } = evaluation;
  const makers =
    input?.from === 'baseline' ? [baseline] : input?.from === 'dataset' ? [] : candidates;
  return (input ? makers : []).flatMap((maker) =>
    maker ? lspLocation({ file: maker.kind === 'code' ? maker.file : maker.definition.file }) : [],
  );
}

/** Two mentions are of one thing when they share a key. */
function keysOf(mention: Mention): string[] {
  if (mention.kind === 'file') return [`file ${mention.path}`];
  if (mention.kind === 'computed') return [`metric ${mention.metric.name}`];
  const input = mention.binding?.input;
  return [
    ...(input ? [JSON.stringify(input)] : []),
    ...(mention.kind === 'placeholder' ? [`name ${foldName(headOf(mention.name))}`] : []),
  ];
}

/** In this file, and in the templates that it names. */
export function references(analysis: Analysis, position: Position): Location[] {
  const mention = mentionAt(analysis, position);
  if (!mention) return [];
  const keys = keysOf(mention);
  const matches = (other: Mention) => keysOf(other).some((key) => keys.includes(key));
  const { file, parts } = analysis;
  const here = mentionsIn(analysis).filter(matches);
  const elsewhere = parts
    .filter(({ definition, value }) => value.file && definition && definition !== file)
    .flatMap(({ uses, binder }) =>
      uses.flatMap(({ name, at: { file: path, range } }) => {
        const binding = binder.scope.bind(name);
        const isMatch = path && range && matches({ kind: 'placeholder', name, binding, range });
        return isMatch ? { file: path, range } : [];
      }),
    );
  const all = [...here.map(({ range }) => ({ file: file.file, range })), ...elsewhere];
  return [...new Map(all.map((place) => [JSON.stringify(place), lspLocation(place)])).values()];
}

export const links = (analysis: Analysis): DocumentLink[] =>
  mentionsIn(analysis).flatMap((mention) =>
    mention.kind === 'file' ? { range: lspRange(mention.range), target: uriOf(mention.path) } : [],
  );
