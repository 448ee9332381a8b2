import { isDatasetPath } from '../dataset/kinds.js';

const SUFFIXES = {
  metric: /\.metric\.md$/i,
  candidate: /\.candidate\.md$/i,
  eval: /\.eval\.ya?ml$/i,
  'code-metric': /\.metric\.[cm]?[jt]s$/i,
  'code-candidate': /\.candidate\.[cm]?[jt]s$/i,
};

export type FileKind = 'dataset' | keyof typeof SUFFIXES;

/** The kinds that are written in YAML, with or without a template. */
export type DefinitionKind = 'metric' | 'candidate' | 'eval';

const SUFFIXED_KINDS = Object.keys(SUFFIXES) as (keyof typeof SUFFIXES)[];

export function fileKind(path: string): FileKind | undefined {
  const kind = SUFFIXED_KINDS.find((each) => SUFFIXES[each].test(path));
  return kind ?? (isDatasetPath(path) ? 'dataset' : undefined);
}

export const isDefinitionKind = (kind: FileKind | undefined): kind is DefinitionKind =>
  kind === 'metric' || kind === 'candidate' || kind === 'eval';

/** `calm`, for `metrics/calm.metric.md`. */
export const definitionName = (path: string): string =>
  path.replace(/^.*[\\/]/, '').replace(/\.(metric|candidate|eval)\.\w+$/i, '');

/** A metric, candidate or eval file, in YAML or in code. */
export const isOwnFile = (path: string): boolean => (fileKind(path) ?? 'dataset') !== 'dataset';

export const isLabelsPath = (path: string): boolean => /\.labels\.jsonl$/i.test(path);

/** Whether every system allows it as the name of a file. */
export const isFileName = (name: string): boolean => /^[^\\/:*?"<>|]+$/.test(name);
