// A plan is what a checked file boils down to. It is plain JSON and is stored with each run, so
// that an old run needs none of the files it came from.
import type { GenerationConfig, Pacing, ToolDeclaration } from '../models/types.js';

/** Where the value of a placeholder, or of a metric's input, comes from. */
export type Input =
  /** The path starts with a column. */
  | { from: 'dataset'; path: string[] }
  /** What the candidate answered or was asked, or the baseline answered. The path may be empty. */
  | { from: 'response' | 'prompt' | 'baseline'; path: string[] }
  /** Several cells as one value: the neutral prompt of two candidates that meet in a pair. */
  | { from: 'columns'; columns: string[] };

/** By the name that the template or the metric uses. */
export type Inputs = Record<string, Input>;

/** Literal text, with escapes undone, or a placeholder: a key of the owner's inputs. */
export type Segment = string | { name: string };

export interface Condition {
  operator: '>=' | '>' | '<=' | '<' | '==' | '!=';
  value: number;
}

export type Scale =
  | { kind: 'list'; values: number[] }
  | { kind: 'range'; min: number; max: number }
  | { kind: 'words'; words: Record<string, number> };

export type Best = 'high' | 'low' | number;

interface Definition {
  name: string;
  inputs: Inputs;
  /** The file that defines it and that file's text; a predefined metric has only the text. */
  file?: string;
  source?: string;
}

interface MetricBase extends Definition {
  /** Absent when any finite number counts, and for pairwise metrics. */
  scale?: Scale;
  best: Best;
  pass?: Condition;
}

interface JudgeBase extends MetricBase {
  template: Segment[];
  judge: string;
  systemInstruction?: string;
  /** Already rounded up to an even count where flipping needs that. */
  samplingCount: number;
  generationConfig: GenerationConfig;
}

export interface PointwiseMetric extends JudgeBase {
  kind: 'pointwise';
}

export interface PairwiseMetric extends JudgeBase {
  kind: 'pairwise';
  /** The placeholders of the two sides. Whichever the template shows first is A. */
  pair: { baseline: string; candidate: string };
  flipEnabled: boolean;
}

export type JudgeMetric = PointwiseMetric | PairwiseMetric;

/** One of the metrics in `scoring/`, with its options checked and their defaults filled in. */
export interface ComputedMetric extends MetricBase {
  kind: 'computed';
  metric: string;
  options: Record<string, unknown>;
}

/** The user's own function. It is given the whole row, with these inputs laid over it. */
export interface CodeMetric extends MetricBase {
  kind: 'code';
  file: string;
}

export type Metric = JudgeMetric | ComputedMetric | CodeMetric;

export interface PromptCandidate extends Definition {
  kind: 'prompt';
  template: Segment[];
  model: string;
  systemInstruction?: string;
  generationConfig: GenerationConfig;
  tools?: ToolDeclaration[];
}

export interface CodeCandidate extends Definition {
  kind: 'code';
  file: string;
}

export type Candidate = PromptCandidate | CodeCandidate;

export interface Threshold {
  /** A summary key, such as `fluency/mean`. */
  key: string;
  condition: Condition;
}

/** One run: one candidate, or else the dataset's own responses, against every metric. */
export interface Plan {
  /** The file that was run. */
  file: string;
  dataset: string;
  candidate?: Candidate;
  baseline?: Candidate;
  metrics: Metric[];
  thresholds: Threshold[];
  pacing: Pacing;
  experiment?: string;
}

export const isJudged = (metric: Metric): metric is JudgeMetric =>
  metric.kind === 'pointwise' || metric.kind === 'pairwise';

/** Whether it reads what a candidate or the baseline writes, which no column holds. */
export const readsGenerated = ({ inputs }: Metric): boolean =>
  Object.values(inputs).some(({ from }) => from === 'response' || from === 'baseline');
