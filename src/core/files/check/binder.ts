// Ties the names that a template or a metric reads to their sources, and reports those that have none.
import { findColumn, foldName, withFields } from '../../dataset/names.js';
import type { DatasetProfile } from '../../dataset/types.js';
import {
  lineRange,
  replaceFix,
  type Fix,
  type Location,
  type Problem,
  type Range,
} from '../../problem.js';
import { counted, formatCount } from '../../report/format.js';
import type { Input, Inputs } from '../../run/plan.js';
import {
  didYouMean,
  headOf,
  isResponse,
  isStandard,
  likelyNames,
  nearMisses,
} from '../../template/names.js';
import { Scope, type Binding } from '../../template/scope.js';
import { isName, spellingOf } from '../../template/tokens.js';
import { placeOf, type Layer } from '../evaluation.js';

/** One place where a name is read. */
export interface Use {
  name: string;
  at: Partial<Location>;
  /** Whether `at` is the name itself, so that a fix may replace it. */
  written?: boolean;
  /** Where a backslash would turn it into text. */
  escapeAt?: Range;
}

const MAX_FIXES = 3;
const MAX_LISTED = 12;

export const escapeFix = ({ start }: Range): Fix => ({
  title: 'Send it as text',
  edits: [{ range: { start, end: start }, text: '\\' }],
});

/** An item of a list that is only a name becomes an entry. */
export function mappingFix({ file, path }: Layer, name: string, column: string): Fix | undefined {
  if (!file) return undefined;
  const [list, index] = path;
  const holder: unknown = list === undefined ? undefined : file.written[list];
  const item: unknown = index === undefined ? holder : (holder as unknown[])[index as number];
  const entry = { [list === 'metrics' ? 'metric' : 'candidate']: item };
  const edits =
    typeof item === 'string'
      ? file.set(path, { ...entry, column_mapping: { [name]: column } })
      : file.set([...path, 'column_mapping', name], column);
  return edits.length > 0 ? { title: `Map ${name} to ${column}`, edits } : undefined;
}

export class Binder {
  readonly scope: Scope;
  readonly problems: Problem[] = [];
  /** The mappings' keys that were read. */
  readonly usedKeys = new Set<string>();
  private readonly mappedIn = new Map<string, Layer>();

  constructor(
    private readonly profile: DatasetProfile | undefined,
    layers: Layer[],
    supplied: ReadonlyMap<string, Input>,
    /** A run cannot wait for a column that may yet appear. */
    private readonly forRun: boolean,
    /** Where a fix adds a mapping. */
    readonly home?: Layer,
  ) {
    const mapping = new Map<string, string>();
    for (const layer of layers) {
      const taken = new Set([...mapping.keys()].map(foldName));
      for (const [key, column] of Object.entries(layer.keys.column_mapping ?? {})) {
        if (taken.has(foldName(key))) continue;
        mapping.set(key, String(column));
        this.mappedIn.set(key, layer);
      }
    }
    this.scope = new Scope(profile, mapping, supplied);
  }

  /** With no dataset, or past a problem, a name is taken for its own column. */
  bind(uses: Use[]): Inputs {
    const inputs = new Map<string, Input>();
    for (const use of uses) {
      const { name } = use;
      const binding = this.scope.bind(name);
      if (binding?.mappedBy !== undefined) this.usedKeys.add(binding.mappedBy);
      if (!binding) this.reportUnknown(use);
      else if (!binding.input) this.checkMapping(binding.mappedBy as string, use);
      else if (!inputs.has(name)) this.reportGaps(use, binding);
      inputs.set(name, binding?.input ?? { from: 'dataset', path: this.scope.assumedPath(name) });
    }
    return Object.fromEntries(inputs);
  }

  /** Reports a mapping that leads nowhere. */
  checkMapping(key: string, use?: Use): void {
    const layer = this.mappedIn.get(key) as Layer;
    const column = this.scope.mapping.get(key) as string;
    if (this.scope.target(key)) {
      if (use) this.reportUnknown(use);
      return;
    }
    const suggestions = this.likely(column, this.columns);
    const at = layer.file ? placeOf(layer, 'column_mapping', key) : use?.at;
    const changes = suggestions.slice(0, MAX_FIXES).flatMap((name) => {
      return mappingFix(layer, key, name) ?? [];
    });
    this.reportMissing(`"${key}" is mapped to "${column}", but the dataset has no such column`, {
      code: layer.file ? 'unknown-mapped-column' : 'unknown-column',
      subject: key,
      suggestions,
      fixes: changes,
      ...at,
    });
  }

  private get columns(): string[] {
    return this.profile?.columns.map(({ name }) => name) ?? [];
  }

  private likely(name: string, names: string[]): string[] {
    const nested = withFields(this.profile?.columns ?? [])
      .map((field) => field.name)
      .filter((path) => path.includes('.'));
    const leaves = nested.filter((path) => findColumn(name, [path.replace(/^.*\./, '')]));
    const pool = name.includes('.') ? [...names, ...nested] : names;
    return [...new Set([...likelyNames(name, pool), ...leaves])].filter((other) => other !== name);
  }

  private reportUnknown({ name, at, written, escapeAt }: Use): void {
    const { supplied, names, mapping } = this.scope;
    const suggestions = this.likely(name, [
      ...names.filter((each) => supplied.has(each)),
      ...this.columns,
    ]);
    const offered = suggestions.slice(0, MAX_FIXES);
    const spelled = (column: string) => (!escapeAt || isName(column) ? column : spellingOf(column));
    const changes = [...new Set([...nearMisses(name, [...mapping.keys()]), ...offered])]
      .filter((column) => this.scope.bind(spelled(column)))
      .flatMap((column) => (written && at.range ? replaceFix(at.range, spelled(column)) : []));
    const maps = offered.flatMap(
      (column) => (this.home && mappingFix(this.home, name, column)) ?? [],
    );
    // A standard name keeps a metric usable on other datasets and with candidates.
    const fixes = isStandard(name) ? [...maps, ...changes] : [...changes, ...maps];
    const isField = name.includes('.') && this.scope.bind(headOf(name));
    this.reportMissing(`The dataset has no ${isField ? 'field' : 'column'} "${name}"`, {
      code: isResponse(name) ? 'no-responses' : 'unknown-column',
      subject: isResponse(name) ? 'response' : name,
      suggestions,
      fixes: escapeAt ? [...fixes, escapeFix(escapeAt)] : fixes,
      ...at,
    });
  }

  private reportMissing(fact: string, problem: Omit<Problem, 'severity' | 'message'>): void {
    const { profile } = this;
    // A dataset that cannot be read has its own problems, and says nothing about columns.
    if (!profile || (profile.complete && profile.rowCount === 0)) return;
    const provisional = !profile.complete && !this.forRun;
    const extent = profile.complete ? '' : ` in its first ${counted(profile.rowCount, 'row')}`;
    const names = this.columns;
    const listed = names.slice(0, MAX_LISTED).join(', ') + (names.length > MAX_LISTED ? '…' : '.');
    const advice = didYouMean(problem.suggestions?.[0]) || ` Its columns are ${listed}`;
    const message = `${fact}${provisional ? ' so far' : extent}.${advice}`;
    this.problems.push({ ...problem, severity: provisional ? 'warning' : 'error', message });
  }

  private reportGaps({ at }: Use, { input, column }: Binding): void {
    const { profile } = this;
    if (!profile || !column || column.filled >= profile.rowCount) return;
    const name = input?.from === 'dataset' ? input.path.join('.') : column.name;
    const missing = formatCount(profile.rowCount - column.filled);
    const rows = counted(profile.rowCount, 'row') + (profile.complete ? '' : ' so far');
    const first = { file: profile.path, range: lineRange(column.firstMissingLine ?? 1) };
    this.problems.push({
      code: 'sparse-column',
      severity: 'warning',
      message: `"${name}" is missing in ${missing} of ${rows}, which will be left unscored.`,
      related: [{ ...first, message: 'The first row without it' }],
      ...at,
    });
  }
}
