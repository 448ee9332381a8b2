// The places in a file that stand for something else: a placeholder, a column, a file or a metric.
import { locateInBody } from '../../core/files/check/template.js';
import type { KeyPath } from '../../core/files/definition-file.js';
import type { LoadedMetric } from '../../core/files/evaluation.js';
import type { Position, Range } from '../../core/problem.js';
import { Scope, type Binding } from '../../core/template/scope.js';
import { touches } from '../positions.js';
import type { Analysis } from '../project.js';

export type Mention = { range: Range } & (
  | { kind: 'placeholder'; name: string; binding?: Binding }
  | { kind: 'column'; binding?: Binding }
  | { kind: 'file'; path: string; metric?: LoadedMetric }
  | { kind: 'computed'; metric: LoadedMetric }
);

/** The names that this file's template can use, or else the dataset's. */
export const scopeOf = ({ own, profile }: Analysis): Scope =>
  own?.binder.scope ?? new Scope(profile);

function mappingMentions({ file, profile, evaluation, parts }: Analysis): Mention[] {
  const { metrics, candidates, baseline, top } = evaluation;
  const entries = [...metrics, ...candidates, baseline].flatMap((named) => named?.entry ?? []);
  const layers = [
    { keys: file.keys, path: [] as KeyPath },
    ...entries.filter((entry) => entry.file === file),
  ];
  const { supplied } = parts.findLast(() => top.length > 0)?.binder.scope ?? {};
  return layers.flatMap(({ keys, path }) => {
    const mapping = new Map(Object.entries(keys.column_mapping ?? {}));
    const scope = new Scope(profile, mapping, supplied);
    return [...mapping.keys()].flatMap((name): Mention[] => {
      const binding = scope.target(name);
      const at = [...path, 'column_mapping', name];
      return [
        { kind: 'placeholder', name, binding, range: file.keyAt(at).range },
        { kind: 'column', binding, range: file.valueAt(at).range },
      ];
    });
  });
}

function placeholderMentions(analysis: Analysis): Mention[] {
  const { file, own } = analysis;
  const { pair, input_variables = [] } = file.keys;
  const places = [
    ...Object.entries(pair ?? {}).map(([side, name]) => ({
      name,
      ...file.valueAt(['pair', side]),
    })),
    ...input_variables.map((name, index) => ({
      name,
      ...file.valueAt(['input_variables', index]),
    })),
    ...(own?.tokens ?? [])
      .filter(({ reading }) => reading === 'placeholder')
      .map(({ name, nameSpan }) => ({ name, ...locateInBody(file, nameSpan) })),
  ];
  const scope = scopeOf(analysis);
  return places.map(({ name, range }) => ({
    kind: 'placeholder',
    name,
    range,
    binding: scope.bind(name),
  }));
}

function fileMentions({ file, evaluation }: Analysis): Mention[] {
  const { dataset, metrics, candidates, baseline } = evaluation;
  const named = [...metrics, ...candidates, ...(baseline ? [baseline] : [])].flatMap(
    (each): Mention | [] => {
      if (each.namedAt?.file !== file.file) return [];
      const { range } = each.namedAt;
      if (each.kind === 'computed') return { kind: 'computed', metric: each, range };
      const path = each.kind === 'code' ? each.file : each.definition.file;
      return { kind: 'file', path, range, metric: metrics.find((metric) => metric === each) };
    },
  );
  if (!dataset || !file.keys.dataset) return named;
  return [{ kind: 'file', path: dataset, range: file.valueAt(['dataset']).range }, ...named];
}

export const mentionsIn = (analysis: Analysis): Mention[] => [
  ...fileMentions(analysis),
  ...mappingMentions(analysis),
  ...placeholderMentions(analysis),
];

export const mentionAt = (analysis: Analysis, position: Position): Mention | undefined =>
  mentionsIn(analysis).find(({ range }) => touches(range, { start: position, end: position }));
