// What loading finds out: every file that a request involves, before any is held against a dataset.
import type { Location, Problem } from '../problem.js';
import type { BuiltinMetric, Options } from '../scoring/types.js';
import type { Workspace } from '../workspace.js';
import type { DefinitionFile, KeyPath } from './definition-file.js';
import type { EvaluationRequest } from './request.js';
import type { Keys } from './schemas.js';

/** One source of keys: the flags, an entry in a list, a file's top level, or the settings. */
export interface Layer {
  keys: Keys;
  file?: DefinitionFile;
  path: KeyPath;
}

export const layerOf = (file: DefinitionFile): Layer => ({ keys: file.keys, file, path: [] });

export const placeOf = ({ file, path }: Layer, ...inner: KeyPath): Partial<Location> =>
  file?.valueAt([...path, ...inner]) ?? {};

/** The first layer that has the key wins. */
export const layerWith = (layers: Layer[], key: keyof Keys): Layer | undefined =>
  layers.find(({ keys }) => keys[key] !== undefined);

export const valueIn = <Key extends keyof Keys>(layers: Layer[], key: Key): Keys[Key] =>
  layerWith(layers, key)?.keys[key];

/** A metric or a candidate, as a list or a flag names it. */
export interface Named {
  name: string;
  /** The keys beside the name. */
  entry: Layer;
  /** Absent when a flag names it, or when it is the file that is run. */
  namedAt?: Required<Location>;
}

export interface CodeFile {
  kind: 'code';
  file: string;
  source: string;
}

export type LoadedMetric = Named &
  (
    | { kind: 'judge'; definition: DefinitionFile; predefined: boolean }
    | { kind: 'computed'; builtin: BuiltinMetric; options: Options }
    | CodeFile
  );

export type LoadedCandidate = Named & ({ kind: 'prompt'; definition: DefinitionFile } | CodeFile);

export interface Evaluation {
  request: EvaluationRequest;
  workspace: Workspace;
  /** Absent when there is none, or when it may not be read. */
  dataset?: string;
  problems: Problem[];
  /** The file that is run, when it is a metric, candidate or eval file. */
  root?: DefinitionFile;
  flags: Layer;
  /** The eval or candidate files whose keys apply to every metric, the nearest first. */
  top: Layer[];
  metrics: LoadedMetric[];
  candidates: LoadedCandidate[];
  baseline?: LoadedCandidate;
  /** A metric file borrowed these from an eval file. They answer only where the dataset does not. */
  borrowsCandidates?: boolean;
}
