// Follows the names and paths in a file to the metrics and candidates that they stand for.
import { dirname, resolve } from 'node:path';
import type { ZodObject } from 'zod';
import { predefinedNames, predefinedPath, predefinedText } from '../../catalog/catalog.js';
import { errorProblem, ProblemError, replaceFix, type Location, type Problem } from '../problem.js';
import { builtinMetrics } from '../scoring/builtins.js';
import { didYouMean, likelyNames } from '../template/names.js';
import type { Workspace } from '../workspace.js';
import { isOnAnotherHost } from './consent.js';
import type { DefinitionFile, KeyPath } from './definition-file.js';
import type { Layer, LoadedCandidate, LoadedMetric, Named } from './evaluation.js';
import { definitionName, fileKind, type DefinitionKind } from './kinds.js';
import { readCurrent } from './project-files.js';

/** A name or an absolute path, and the list item that gave it. */
export interface Reference {
  target: string;
  origin?: { file: DefinitionFile; path: KeyPath; written: string | object };
  at?: Required<Location>;
}

/** Either slash divides folders, so that a project moves between systems. */
export const resolveFrom = (file: string, path: string): string =>
  resolve(dirname(file), path.replaceAll('\\', '/'));

function referenceAt(file: DefinitionFile, path: KeyPath, item: unknown, key: string): Reference[] {
  const isEntry = typeof item === 'object' && item !== null;
  const text: unknown = isEntry ? (item as Record<string, unknown>)[key] : item;
  if (typeof text !== 'string' || text === '') return [];
  const target = key === 'metric' && !/[./\\]/.test(text) ? text : resolveFrom(file.file, text);
  const origin = { file, path, written: isEntry ? item : text };
  return [{ target, origin, at: file.valueAt(isEntry ? [...path, key] : path) }];
}

/** One faulty item does not hide the others. */
export function referencesIn(
  file: DefinitionFile,
  key: 'metrics' | 'candidates' | 'baseline',
): Reference[] {
  const value = file.written[key];
  if (key === 'baseline') return referenceAt(file, [key], value, 'candidate');
  const items: unknown[] = Array.isArray(value) ? value : [];
  return items.flatMap((item, index) => referenceAt(file, [key, index], item, key.slice(0, -1)));
}

// A run of computed metrics on a dataset needs neither YAML nor the files' schemas.
export async function parseDefinition(path: string, text: string, kind: DefinitionKind) {
  const { DefinitionFile } = await import('./definition-file.js');
  return new DefinitionFile(path, text, kind);
}

const predefinedFiles = new Map<string, DefinitionFile>();

export async function predefinedFile(name: string): Promise<DefinitionFile | undefined> {
  const text = predefinedFiles.has(name) ? undefined : predefinedText(name);
  if (text) predefinedFiles.set(name, await parseDefinition(predefinedPath(name), text, 'metric'));
  return predefinedFiles.get(name);
}

export class Loader {
  readonly problems: Problem[] = [];

  constructor(private readonly workspace: Workspace) {}

  error(code: string, message: string, more?: Partial<Problem>): undefined {
    this.problems.push(errorProblem(code, message, more));
  }

  async text(path: string, at?: Location): Promise<string | undefined> {
    if (at && isOnAnotherHost(path, this.workspace)) {
      return this.error('unreadable-file', 'A file on another computer cannot be named here.', at);
    }
    try {
      return await readCurrent(path, this.workspace);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      for (const problem of error.problems) {
        this.problems.push(
          at ? { ...problem, ...at, message: `${path}: ${problem.message}` } : problem,
        );
      }
      return undefined;
    }
  }

  /** `parsed` is the target's file, where the caller has already read it. */
  async metric(reference: Reference, parsed?: DefinitionFile): Promise<LoadedMetric | undefined> {
    const { target, at } = reference;
    const builtin = builtinMetrics.get(target);
    if (builtin) {
      const named = await this.named(reference, target, 'computed', builtin.options);
      const given = Object.entries(named.entry.keys).filter(
        ([key]) => key in builtin.options.shape,
      );
      const { data, error } = builtin.options.safeParse(Object.fromEntries(given), {
        jitless: true,
      });
      if (data) return { ...named, kind: 'computed', builtin, options: data };
      // An entry's own faults have been reported at its keys.
      if (typeof reference.origin?.written === 'object') return undefined;
      const key = String(error.issues[0]?.path[0]);
      const message = `${target} needs ${key}. In an eval file, write { metric: ${target}, ${key}: … }.`;
      return this.error('invalid-value', message, at);
    }

    const kind = fileKind(target);
    if (kind === 'code-metric') {
      const source = await this.text(target, at);
      if (source === undefined) return undefined;
      const named = await this.named(reference, definitionName(target), 'code');
      return { ...named, kind: 'code', file: target, source };
    }
    if (kind !== 'metric' && !predefinedNames().includes(target)) return this.unknown(reference);
    const predefined = kind !== 'metric';
    const definition =
      parsed ??
      (await (predefined ? predefinedFile(target) : this.definition(target, 'metric', at)));
    if (!definition) return undefined;
    const name = definition.keys.name ?? definitionName(target);
    return {
      ...(await this.named(reference, name, 'judge')),
      kind: 'judge',
      definition,
      predefined,
    };
  }

  async candidate(
    reference: Reference,
    parsed?: DefinitionFile,
  ): Promise<LoadedCandidate | undefined> {
    const { target, at } = reference;
    const kind = fileKind(target);
    if (kind === 'code-candidate') {
      const source = await this.text(target, at);
      if (source === undefined) return undefined;
      const named = await this.named(reference, definitionName(target), 'program');
      return { ...named, kind: 'code', file: target, source };
    }
    if (kind !== 'candidate') {
      const message = 'A candidate is a file named NAME.candidate.md, .js or .ts.';
      return this.error('unknown-candidate', message, at);
    }
    const definition = parsed ?? (await this.definition(target, kind, at));
    if (!definition) return undefined;
    const name = definition.keys.name ?? definitionName(target);
    return { ...(await this.named(reference, name, 'prompt')), kind: 'prompt', definition };
  }

  async definition(path: string, kind: DefinitionKind, at?: Location) {
    const text = await this.text(path, at);
    return text === undefined ? undefined : parseDefinition(path, text, kind);
  }

  private async named(
    { origin, at }: Reference,
    name: string,
    kind: 'computed' | 'code' | 'judge' | 'prompt' | 'program',
    options?: ZodObject,
  ): Promise<Named> {
    const entry: Layer = { keys: {}, file: origin?.file, path: origin?.path ?? [] };
    if (typeof origin?.written === 'object') {
      const schema = (await import('./schemas.js')).entrySchemas[kind];
      const whole = options ? options.safeExtend(schema.shape) : schema;
      const { valid, problems } = origin.file.validate(origin.path, origin.written, whole);
      entry.keys = valid;
      this.problems.push(...problems);
    }
    return { name: entry.keys.name ?? name, entry, namedAt: at };
  }

  private unknown({ target, at }: Reference): undefined {
    const suggestions = likelyNames(target, [...builtinMetrics.keys(), ...predefinedNames()]);
    const advice = ' Name a predefined or computed metric, or a NAME.metric.md, .js or .ts file.';
    const message = `There is no metric "${target}".${didYouMean(suggestions[0]) || advice}`;
    const fixes = at ? suggestions.slice(0, 3).map((text) => replaceFix(at.range, text)) : [];
    return this.error('unknown-metric', message, { ...at, subject: target, suggestions, fixes });
  }
}
