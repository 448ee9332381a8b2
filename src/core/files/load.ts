import { predefinedNames, predefinedPath, predefinedText } from '../../catalog/catalog.js';
import { ProblemError, type Location } from '../problem.js';
import { builtinMetrics } from '../scoring/builtins.js';
import type { BuiltinMetric } from '../scoring/types.js';
import { didYouMean, likelyNames } from '../template/names.js';
import type { Workspace } from '../workspace.js';
import type { DefinitionFile, KeyPath } from './definition-file.js';
import { errorAt, layerOf, replacing } from './evaluation.js';
import type { CandidateEntry, Evaluation, Layer, MetricEntry } from './evaluation.js';
import { definitionName, fileKind, isDefinitionKind, type DefinitionKind } from './kinds.js';
import type { EvaluationRequest } from './request.js';

// A dataset with computed metrics, the quickest run there is, reads no file but itself.
const reading = () => import('./reading.js');

/** A name or a path in a list, alone or with keys beside it. */
interface Reference {
  /** A path is absolute. */
  target: string;
  written: string;
  at: Location;
  beside?: { value: object; file: DefinitionFile; path: KeyPath };
}

const isPath = (written: string) => /[\\/]/.test(written) || fileKind(written) !== undefined;

class Loader {
  readonly evaluation: Evaluation;
  private readonly flags: Layer;
  private readonly settings: Layer;
  private top: Layer[] = [];

  constructor(
    private readonly request: EvaluationRequest,
    private readonly workspace: Workspace,
  ) {
    const { mapping, samplingCount, judge, model, qps, concurrency, experiment } = request;
    const given = { judge, model, qps, concurrency, experiment };
    const { settings } = workspace;
    this.flags = {
      keys: { ...given, column_mapping: mapping, sampling_count: samplingCount },
      path: [],
    };
    this.settings = {
      keys: { judge: settings.judge, sampling_count: settings.samplingCount },
      path: [],
    };
    this.evaluation = { request, workspace, layers: [], metrics: [], candidates: [], problems: [] };
  }

  async load(): Promise<void> {
    const { evaluation, request } = this;
    const { file } = request;
    const kind = fileKind(file);
    if (!kind)
      return this.refuse(
        { file },
        'unknown-file',
        'This is not a dataset, or a .metric.md, .candidate.md or .eval.yaml file.',
      );
    const main = isDefinitionKind(kind) ? await this.definition(file, kind, { file }) : undefined;
    if (isDefinitionKind(kind) && !main) return;
    evaluation.main = main;
    if (main && kind !== 'metric') this.top = [kind === 'eval' ? layerOf(main) : sharedKeys(main)];
    await this.findDataset(main);
    evaluation.layers = this.layers();

    const at = main?.firstLine ?? { file };
    const given = (target: string): Reference => ({ target, written: target, at });
    const isMetric = kind === 'metric' || kind === 'code-metric';
    const metrics = request.metrics?.length
      ? request.metrics.map(given)
      : await this.listed('metrics');
    for (const reference of isMetric ? [given(file), ...metrics] : metrics) {
      const entry = await this.metric(reference);
      if (entry) evaluation.metrics.push(entry);
    }

    const isCandidate = kind === 'candidate' || kind === 'code-candidate';
    for (const reference of isCandidate ? [given(file)] : await this.listed('candidates')) {
      const entry = await this.candidate(reference);
      if (entry) evaluation.candidates.push(entry);
    }
    if (request.model && evaluation.candidates.length === 0) {
      evaluation.candidates.push({ kind: 'model', name: request.model, at, layers: this.layers() });
    }
    const [baseline] = await this.listed('baseline');
    evaluation.baseline = baseline && (await this.candidate(baseline));
    // The model of a flag is the one under test, so the baseline keeps its own.
    evaluation.baseline?.layers.splice(0, 1, {
      keys: { column_mapping: request.mapping },
      path: [],
    });
  }

  private layers(...own: (Layer | undefined)[]): Layer[] {
    return [this.flags, ...own.filter((layer) => layer !== undefined), ...this.top, this.settings];
  }

  private refuse(...problem: Parameters<typeof errorAt>): undefined {
    this.evaluation.problems.push(errorAt(...problem));
  }

  private async findDataset(main: DefinitionFile | undefined): Promise<void> {
    const { evaluation, request, workspace } = this;
    const isDataset = fileKind(request.file) === 'dataset';
    evaluation.dataset = request.dataset ?? (isDataset ? request.file : undefined);
    if (evaluation.dataset || (main && 'dataset' in main.written && !main.keys.dataset)) return;

    const { evalFileListing, namedDataset } = await reading();
    const owner =
      main?.keys.dataset || main?.kind === 'eval'
        ? main
        : await evalFileListing(request.file, workspace);
    if (!owner?.keys.dataset) return void (evaluation.dataset = workspace.selectedDataset);
    // Its mapping and its judge go with the dataset that an eval file lends.
    if (owner !== main) this.top.push(sharedKeys(owner));
    const at = owner === main ? undefined : (main?.firstLine ?? { file: request.file });
    const found = await namedDataset(owner, workspace, at);
    if (typeof found === 'string') evaluation.dataset = found;
    else evaluation.problems.push(found);
  }

  private async text(path: string, at: Location): Promise<string | undefined> {
    try {
      return await (await reading()).readCurrent(path, this.workspace);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      const isMissing = error.problems[0]?.code === 'file-not-found' && at.file !== path;
      if (isMissing) return this.refuse(at, 'missing-file', `There is no file ${path}.`);
      return void this.evaluation.problems.push(...error.problems);
    }
  }

  private async definition(path: string, kind: DefinitionKind, at: Location, known?: string) {
    if (path === this.evaluation.main?.file) return this.evaluation.main;
    const text = known ?? (await this.text(path, at));
    if (text === undefined) return undefined;
    const file = new (await reading()).DefinitionFile(path, text, kind);
    this.evaluation.problems.push(...file.problems);
    return file;
  }

  private async listed(key: 'metrics' | 'candidates' | 'baseline'): Promise<Reference[]> {
    const file = this.evaluation.main;
    if (!file) return [];
    const { pathFrom } = await reading();
    const inner = key === 'metrics' ? 'metric' : 'candidate';
    return [file.keys[key] ?? []].flat().map((value, index) => {
      const path = key === 'baseline' ? [key] : [key, index];
      const isBare = typeof value === 'string';
      const written = isBare ? value : String(value[inner]);
      return {
        target: isPath(written) ? pathFrom(file.file, written) : written,
        written,
        at: file.valueAt(isBare ? path : [...path, inner]),
        beside: isBare ? undefined : { value, file, path },
      };
    });
  }

  /** The keys beside a reference that are allowed there. */
  private async entry({ beside }: Reference, kind: EntryKind, builtin?: BuiltinMetric) {
    if (!beside) return undefined;
    const { value, file, path } = beside;
    const { candidateEntry, entrySchemas } = await reading();
    const schema = kind === 'candidate' ? candidateEntry : entrySchemas[kind];
    const { valid, problems } = file.validate(
      path,
      value,
      schema.extend(builtin?.options.shape ?? {}),
    );
    this.evaluation.problems.push(...problems);
    return { keys: valid, file, path } as Layer;
  }

  private async metric(reference: Reference): Promise<MetricEntry | undefined> {
    const { target, written, at } = reference;
    const builtin = builtinMetrics.get(target);
    if (builtin) return this.computed(reference, builtin);
    if (fileKind(target) === 'code-metric') return this.code(reference, 'code');

    const text = predefinedText(target);
    if (text === undefined && fileKind(target) !== 'metric') {
      const [meant] = likelyNames(written, [...predefinedNames(), ...builtinMetrics.keys()]);
      const advice = didYouMean(meant) || " A metric file's name ends in .metric.md, .js or .ts.";
      const message = `There is no metric "${written}".${advice}`;
      const fixes = this.request.metrics?.length ? [] : replacing(at, meant);
      return this.refuse(at, 'unknown-metric', message, { fixes });
    }
    const file = await this.definition(text ? predefinedPath(target) : target, 'metric', at, text);
    if (!file) return undefined;
    const entry = await this.entry(reference, 'judge');
    const name = entry?.keys.name ?? file.keys.name ?? definitionName(target);
    const layers = this.layers(entry, layerOf(file));
    return { kind: 'judge', name, at, layers, file, predefined: text !== undefined };
  }

  private async computed(
    reference: Reference,
    builtin: BuiltinMetric,
  ): Promise<MetricEntry | undefined> {
    const { target, at, beside } = reference;
    const entry = await this.entry(reference, 'computed', builtin);
    const given = Object.entries(entry?.keys ?? {}).filter(([key]) => key in builtin.options.shape);
    const { data: options, error } = builtin.options.safeParse(Object.fromEntries(given), {
      jitless: true,
    });
    if (options) {
      const name = entry?.keys.name ?? target;
      return { kind: 'computed', name, at, layers: this.layers(entry), builtin, options };
    }
    // With keys beside it, the problem has been placed already.
    if (beside) return undefined;
    const needed = String(error.issues[0]?.path[0]);
    const advice = `In an eval file, write { metric: ${target}, ${needed}: … }.`;
    return this.refuse(at, 'missing-option', `${target} needs the option "${needed}". ${advice}`);
  }

  private async code(reference: Reference, kind: EntryKind) {
    const { target: path, at } = reference;
    const source = await this.text(path, at);
    const entry = await this.entry(reference, kind);
    const name = entry?.keys.name ?? definitionName(path);
    if (source === undefined) return undefined;
    return { kind: 'code', name, at, layers: this.layers(entry), path, source } as const;
  }

  private async candidate(reference: Reference): Promise<CandidateEntry | undefined> {
    const { target, written, at } = reference;
    if (fileKind(target) === 'code-candidate') return this.code(reference, 'candidate');
    if (fileKind(target) !== 'candidate') {
      return this.refuse(
        at,
        'unknown-candidate',
        `"${written}" is not a .candidate.md, .js or .ts file.`,
      );
    }
    const file = await this.definition(target, 'candidate', at);
    if (!file) return undefined;
    const entry = await this.entry(reference, 'candidate');
    const name = entry?.keys.name ?? file.keys.name ?? definitionName(target);
    return { kind: 'prompt', name, at, layers: this.layers(entry, layerOf(file)), file };
  }
}

type EntryKind = 'judge' | 'computed' | 'code' | 'candidate';

/** What a file lends to others: not its model's settings, and not its thresholds. */
function sharedKeys(file: DefinitionFile): Layer {
  const { generation_config, system_instruction, model, name, thresholds, ...keys } = file.keys;
  return { keys, file, path: [] };
}

/** Reads every file that a request leads to. Bad input is in `problems`, and is never thrown. */
export async function loadEvaluation(
  request: EvaluationRequest,
  workspace: Workspace,
): Promise<Evaluation> {
  const loader = new Loader(request, workspace);
  await loader.load();
  return loader.evaluation;
}
