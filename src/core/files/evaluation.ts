// What a request comes to once its files are read, before any of it meets a dataset.
import type { Location, Problem } from '../problem.js';
import type { BuiltinMetric, Options } from '../scoring/types.js';
import type { Workspace } from '../workspace.js';
import type { DefinitionFile, KeyPath } from './definition-file.js';
import type { EvaluationRequest } from './request.js';
import type { Keys } from './schemas.js';

/** Keys, and where they were written. Flags and settings have no file. */
export interface Layer {
  keys: Keys;
  file?: DefinitionFile;
  path: KeyPath;
}

interface Entry {
  name: string;
  /** Where it is named; a problem with no place of its own is shown here. */
  at: Location;
  /** The strongest first. */
  layers: Layer[];
}

export type MetricEntry = Entry &
  (
    | { kind: 'judge'; file: DefinitionFile; predefined: boolean }
    | { kind: 'computed'; builtin: BuiltinMetric; options: Options }
    | { kind: 'code'; path: string; source: string }
  );

export type CandidateEntry = Entry &
  (
    | { kind: 'prompt'; file: DefinitionFile }
    /** A model that is sent the dataset's own prompts. */
    | { kind: 'model' }
    | { kind: 'code'; path: string; source: string }
  );

export interface Evaluation {
  request: EvaluationRequest;
  workspace: Workspace;
  /** The file that was asked for, unless that is a dataset or code. */
  main?: DefinitionFile;
  /** What holds for the whole run, the strongest first. */
  layers: Layer[];
  /** Absent too while a file names one that the user has not consented to. */
  dataset?: string;
  metrics: MetricEntry[];
  candidates: CandidateEntry[];
  baseline?: CandidateEntry;
  problems: Problem[];
}

export const layerOf = (file: DefinitionFile): Layer => ({ keys: file.keys, file, path: [] });

export const layerWith = (layers: Layer[], key: keyof Keys): Layer | undefined =>
  layers.find(({ keys }) => keys[key] !== undefined);

export const valueOf = <Key extends keyof Keys>(layers: Layer[], key: Key): Keys[Key] =>
  layerWith(layers, key)?.keys[key];

export const placeOf = (layer: Layer | undefined, ...path: KeyPath): Location | undefined =>
  layer?.file?.valueAt([...layer.path, ...path]);

export const errorAt = (
  at: Location,
  code: string,
  message: string,
  more?: Partial<Problem>,
): Problem => ({ code, severity: 'error', message, ...at, ...more });

/** A fix that replaces the place, where it has a range. */
export const replacing = (
  { range }: Location,
  text: string | undefined,
  title = `Change to ${text}`,
) => (range && text !== undefined ? [{ title, edits: [{ range, text }] }] : []);

export const isConsented = ({ consented }: Workspace, subject: string): boolean =>
  consented === true || consented?.includes(subject) === true;
