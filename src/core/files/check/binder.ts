import { basename } from 'node:path';
import type { Column, DatasetProfile } from '../../dataset/types.js';
import { lineRange, type Fix, type Location, type Problem } from '../../problem.js';
import { formatCount } from '../../report/format.js';
import type { Input, Inputs } from '../../run/plan.js';
import { didYouMean, headOf, isResponse, likelyNames } from '../../template/names.js';
import { Scope } from '../../template/scope.js';
import type { DefinitionFile, KeyPath } from '../definition-file.js';
import { errorAt, placeOf, replacing, type Layer } from '../evaluation.js';

/** One use of a name. */
export interface Use {
  at: Location;
  /** Fixes that change the use itself, given the columns that it may have meant. */
  fixes?: (suggestions: string[]) => Fix[];
  /** Where a `column_mapping` for it could be written. */
  mapIn?: { file: DefinitionFile; path: KeyPath };
  /** Who needs it, when the place does not show that. */
  neededBy?: string;
}

const MOST_FIXES = 3;
const MOST_LISTED = 12;

const pathsOf = (columns: Column[], prefix = ''): string[] =>
  columns.flatMap(({ name, fields }) => [prefix + name, ...pathsOf(fields, `${prefix}${name}.`)]);

export function mappingOf(layers: Layer[]): Map<string, string> {
  return new Map(
    layers.toReversed().flatMap(({ keys }) => Object.entries(keys.column_mapping ?? {})),
  );
}

/** Binds the names of one metric or candidate, and says what is wrong with each. */
export class Binder {
  readonly scope: Scope;
  private readonly bound = new Map<string, Input>();

  constructor(
    private readonly profile: DatasetProfile | undefined,
    private readonly layers: Layer[],
    readonly problems: Problem[],
    supplied?: ReadonlyMap<string, Input>,
  ) {
    this.scope = new Scope(profile, mappingOf(layers), supplied);
  }

  get inputs(): Inputs {
    return Object.fromEntries(this.bound);
  }

  bind(name: string, use: Use): Input {
    const { input, column, mappedBy } = this.scope.bind(name) ?? {};
    if (!input && this.profile) {
      const problem =
        mappedBy === undefined ? this.unknown(name, use) : this.badMapping(mappedBy, use);
      const { complete } = this.profile;
      const message = `${problem.message} The dataset is still being read.`;
      this.problems.push(complete ? problem : { ...problem, severity: 'warning', message });
    }
    if (column && !this.bound.has(name)) this.checkFilled(name, column, use.at);
    const result = input ?? { from: 'dataset', path: name.split('.') };
    this.bound.set(name, result);
    return result;
  }

  /** Binds a name if it can be, for code that may or may not read it. */
  offer(name: string): void {
    const input = this.scope.bind(name)?.input;
    if (input) this.bound.set(name, input);
  }

  /** A mapping that nothing reads is still a mistake if it leads nowhere. */
  checkMappings(layer: Layer, at: Location): void {
    if (!this.profile?.complete) return;
    for (const key of Object.keys(layer.keys.column_mapping ?? {})) {
      if (!this.scope.bind(key)?.input) this.problems.push(this.badMapping(key, { at }));
    }
  }

  private suggestionsFor(name: string): string[] {
    const paths = pathsOf(this.profile?.columns ?? []);
    const nested = paths.filter(
      (path) => path.includes('.') && likelyNames(name, path.split('.').slice(-1)).length > 0,
    );
    return [
      ...new Set([...likelyNames(name, name.includes('.') ? paths : this.scope.names), ...nested]),
    ];
  }

  private lacks(name: string, suggestions: string[]): string {
    const { path = '', columns = [] } = this.profile ?? {};
    const names = columns.slice(0, MOST_LISTED).map((column) => column.name);
    const listed = ` Its columns are ${names.join(', ')}${columns.length > MOST_LISTED ? '…' : '.'}`;
    const what = name.includes('.') && this.scope.bind(headOf(name)) ? 'field' : 'column';
    return `${basename(path)} has no ${what} "${name}".${didYouMean(suggestions[0]) || listed}`;
  }

  private unknown(name: string, { at, fixes, mapIn, neededBy }: Use): Problem {
    const suggestions = this.suggestionsFor(name);
    const likeliest = suggestions.slice(0, MOST_FIXES);
    const mappings = likeliest.flatMap((column) => {
      const edits = mapIn?.file.set([...mapIn.path, 'column_mapping', name], column) ?? [];
      const fits = edits.length > 0 && mapIn?.file.file === at.file;
      return fits ? { title: `Map ${name} to ${column}`, edits } : [];
    });
    const message =
      (neededBy ? `${neededBy} reads "${name}", but ` : '') + this.lacks(name, suggestions);
    const own = fixes?.(likeliest) ?? [];
    return errorAt(at, isResponse(name) ? 'no-responses' : 'unknown-column', message, {
      subject: name,
      suggestions,
      fixes: [...own.slice(0, likeliest.length), ...mappings, ...own.slice(likeliest.length)],
    });
  }

  private badMapping(key: string, use: Use): Problem {
    const target = this.scope.mapping.get(key) as string;
    const layer = this.layers.find(({ keys }) => keys.column_mapping?.[key] === target);
    const at = placeOf(layer, 'column_mapping', key);
    const suggestions = this.suggestionsFor(target);
    const fixes =
      at &&
      suggestions.slice(0, MOST_FIXES).flatMap((column) => {
        return replacing(at, /^[\w.]+$/.test(column) ? column : JSON.stringify(column));
      });
    const message = `${key} is mapped to "${target}", but ${this.lacks(target, suggestions)}`;
    return errorAt(at ?? use.at, 'bad-mapping', message, { subject: key, suggestions, fixes });
  }

  private checkFilled(name: string, { filled, firstMissingLine }: Column, at: Location): void {
    const { path, rowCount, complete } = this.profile as DatasetProfile;
    if (!complete || filled >= rowCount) return;
    const missing = `missing in ${formatCount(rowCount - filled)} of ${formatCount(rowCount)} rows`;
    const first = {
      file: path,
      range: lineRange(firstMissingLine ?? 1),
      message: 'The first such row',
    };
    const message = `"${name}" is ${missing}, which will be unscored.`;
    this.problems.push(
      errorAt(at, 'sparse-column', message, { severity: 'warning', related: [first] }),
    );
  }
}
