// Flags that several commands share, and what they mean to the core.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { fileKind } from '../core/files/kinds.js';
import { MAX_SAMPLING_COUNT, type EvaluationRequest } from '../core/files/request.js';
import { defaultJudge } from '../core/models/names.js';
import type { RunContext } from '../core/run/context.js';
import type { Store } from '../core/store/store.js';
import type { Price, Workspace } from '../core/workspace.js';
import { projectRoot } from './project-root.js';

export interface WorkspaceFlags {
  store?: string;
  allowOutside?: boolean;
  price?: Record<string, Price>;
}

export interface EvaluationFlags
  extends WorkspaceFlags, Omit<EvaluationRequest, 'file' | 'metrics' | 'mapping'> {
  metric?: string[];
  map?: Record<string, string>;
}

export const absolute = (path: string): string => resolve(path);

export const wholeNumber =
  (min: number, max = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? `${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number, ${range}.`);
  };

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

function addMetric(name: string, earlier: string[] = []): string[] {
  return [...earlier, fileKind(name) || /[\\/]/.test(name) ? absolute(name) : name];
}

function addMapping(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, column] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name && column) return { ...earlier, [name.trim()]: column };
  throw new InvalidArgumentError('Write it as name=column, such as reference=ground_truth.');
}

function addPrice(text: string, earlier: Record<string, Price> = {}): Record<string, Price> {
  const [, model, input, output] = /^(.+)=(\d*\.?\d+),(\d*\.?\d+)$/.exec(text) ?? [];
  if (model) return { ...earlier, [model]: { input: Number(input), output: Number(output) } };
  throw new InvalidArgumentError('Write it as provider/model=input,output, per million tokens.');
}

export const storeOption = (): Option =>
  new Option('--store <dir>', 'where runs and replies are kept (default: .evalpad)').argParser(
    absolute,
  );

/** What to evaluate, beyond what the file says. */
export function withEvaluationOptions(command: Command): Command {
  return command
    .option('--dataset <file>', 'the dataset, in place of the one that the file names', absolute)
    .option('--metric <name|file>', 'a metric to score; repeatable', addMetric)
    .option('--map <name=column>', 'read a placeholder from a column; repeatable', addMapping)
    .option('--judge <provider/model>', 'the model that judges')
    .option(
      '--sampling-count <n>',
      'judge samples for each row',
      wholeNumber(1, MAX_SAMPLING_COUNT),
    )
    .option('--model <provider/model>', 'generate the responses with this model')
    .option('--allow-outside', "let files name datasets outside the project, or others' endpoints");
}

/** How models are called, and where their replies go. */
export function withCallOptions(command: Command): Command {
  return command
    .option('--concurrency <n>', 'calls in flight (default: found while running)', wholeNumber(1))
    .option('--qps <n>', 'model calls a second, at most', positiveNumber)
    .option('--price <model=in,out>', 'per million tokens, for estimates; repeatable', addPrice)
    .addOption(storeOption());
}

export function requestOf(file: string, flags: EvaluationFlags): EvaluationRequest {
  const { dataset, metric, map, judge, samplingCount, concurrency, qps, model, experiment } = flags;
  return {
    file: absolute(file),
    metrics: metric,
    mapping: map,
    ...{ dataset, judge, samplingCount, concurrency, qps, model, experiment },
  };
}

/** Whoever runs the command on a file has chosen to run that file's code and calls. */
export function workspaceOf(flags: WorkspaceFlags, file?: string): Workspace {
  return {
    root: projectRoot(file && absolute(file)),
    store: flags.store,
    trusted: true,
    consented: flags.allowOutside ? true : [],
    settings: {
      judge: defaultJudge(process.env),
      prices: flags.price,
      googleProject: process.env.GOOGLE_CLOUD_PROJECT,
    },
  };
}

/** The first Ctrl+C cancels, keeping what has arrived; a second ends the process at once. */
export async function contextOf(flags: WorkspaceFlags, file?: string): Promise<RunContext> {
  const { directTransport } = await import('../core/models/direct-transport.js');
  const cancel = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cancel.abort());
  const transport = directTransport(process.env);
  return { workspace: workspaceOf(flags, file), transport, signal: cancel.signal };
}

export async function openStore(flags: WorkspaceFlags): Promise<Store> {
  const { Store } = await import('../core/store/store.js');
  return new Store(workspaceOf(flags));
}
