import type { ZodObject } from 'zod';
import type { Cell } from '../dataset/types.js';
import type { Outcome } from '../run/outcome.js';
import type { Best, Scale } from '../run/plan.js';
import type { CallOptions, Models } from '../models/types.js';

/** One row's values by input name. None is null or absent. */
export type Values = Record<string, Cell>;

export type Options = Record<string, unknown>;

/** Figures over all scored rows that the mean of their scores cannot give. */
export interface Corpus {
  add(tally: number[] | string[]): void;
  /** By summary key without the metric's name, such as `corpus` or `f1_macro`. */
  figures(): Record<string, number | null>;
  /** Undefined when there are too many labels to show. */
  confusion?(): Confusion | undefined;
}

/** Rows are the reference's labels, and columns the predicted ones. */
export interface Confusion {
  labels: string[];
  matrix: number[][];
}

interface Described {
  name: string;
  description: string;
  inputs(options: Options): string[];
  scale: Scale;
  best: Best;
  /** Strict, with a default and a description for each option. */
  options: ZodObject;
  corpus?(options: Options): Corpus;
}

export interface LocalMetric extends Described {
  kind: 'local';
  scorer(options: Options): (values: Values) => Outcome;
}

/** A metric that needs a model, so it is paced, cached and counted as judges are. */
export interface RemoteMetric extends Described {
  kind: 'remote';
  /** The `provider/model` that it calls. */
  model(options: Options): string;
  score(values: Values, options: Options, models: Models, call: CallOptions): Promise<Outcome>;
  /** The text of each call that scoring this row would add. */
  uncached(values: Values, options: Options, models: Models): string[];
}

export type BuiltinMetric = LocalMetric | RemoteMetric;
