import type { Keys } from '../../src/core/files/schemas.js';
import type { Prepared } from '../../src/core/run/requests.js';

/** Where a form starts from: a predefined metric, a metric file or, with neither, a blank. */
export interface Origin {
  name?: string;
  file?: string;
}

/** A criterion and what it asks, or a grade and what it means. */
export type Entry = [key: string, text: string];

/** The fields as typed, which need not be valid yet. */
export interface Form {
  name: string;
  kind: 'pointwise' | 'pairwise';
  description: string;
  criteria: Entry[];
  rubric: Entry[];
  /** Separated by commas. */
  inputs: string;
  instruction: string;
  definition: string;
  /** One to a line. */
  steps: string;
  best: string;
  pass: string;
  /** The origin's keys that have no field, kept as they are. */
  others: Keys;
}

export interface FormPreview {
  /** What keeps the form from being saved. */
  errors: string[];
  warnings: string[];
  /** The dataset whose first row fills the prompt; without one, placeholders do. */
  dataset?: string;
  prompt?: Prepared;
}

export interface CustomizeHost {
  /** The form as it was left, if it was never saved; else as the origin has it. */
  load(): Promise<{ origin: Origin; form: Form; edited: boolean }>;
  edit(form: Form): void;
  discard(): Promise<void>;
  save(form: Form, layout: 'guided' | 'free-form'): Promise<void>;
}

export interface CustomizePage {
  show(preview: FormPreview): void;
}
