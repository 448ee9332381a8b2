import { readdir, realpath } from 'node:fs/promises';
import { basename, dirname, parse, relative, sep } from 'node:path';
import { DATASET_EXTENSIONS, isDatasetPath } from '../dataset/kinds.js';
import { isInside } from '../paths.js';
import { replaceFix } from '../problem.js';
import { isNearMiss } from '../template/names.js';
import type { Workspace } from '../workspace.js';
import { consentProblems, isOnAnotherHost } from './consent.js';
import type { DefinitionFile } from './definition-file.js';
import { recentDefinitionFiles } from './project-files.js';
import { layerOf, layerWith, placeOf, type Evaluation, type Layer } from './evaluation.js';
import { fileKind, isDefinitionKind } from './kinds.js';
import { Loader, parseDefinition, referencesIn, resolveFrom } from './references.js';
import type { Reference } from './references.js';
import type { EvaluationRequest } from './request.js';

export type { Evaluation };

const present = async <Item>(items: Promise<Item | undefined>[]) =>
  (await Promise.all(items)).filter((item) => item !== undefined) as Item[];

function flagLayer(request: EvaluationRequest): Layer {
  const { dataset, mapping, judge, samplingCount, concurrency, qps, model, experiment } = request;
  const keys = { dataset, judge, concurrency, qps, model, experiment };
  return { keys: { ...keys, column_mapping: mapping, sampling_count: samplingCount }, path: [] };
}

/** The nearest eval file that lists `path` and names a dataset, and the item that lists it. */
async function findListing(path: string, workspace: Workspace, files: string[]) {
  const steps = (other: string) => relative(dirname(path), other).split(sep).length;
  const evalFiles = files.filter((file) => fileKind(file) === 'eval');
  for (const candidate of evalFiles.sort((a, b) => steps(a) - steps(b) || a.localeCompare(b))) {
    const text = await new Loader(workspace).text(candidate);
    if (!text?.includes(basename(path))) continue;
    const file = await parseDefinition(candidate, text, 'eval');
    const reference = (['metrics', 'candidates', 'baseline'] as const)
      .flatMap((key) => referencesIn(file, key))
      .find(({ target }) => target === path);
    if (reference && file.keys.dataset) return { file, reference };
  }
  return undefined;
}

/** The datasets in the same folder whose names are nearly `path`'s, written as it was. */
async function nearbyDatasets(path: string, written: string): Promise<string[]> {
  const names = (await readdir(dirname(path)).catch(() => [])).filter(isDatasetPath);
  const stem = (name: string) => parse(name).name;
  const near = names.filter((name) => isNearMiss(stem(name), stem(path)));
  return near.map((name) => written.slice(0, -basename(path).length) + name);
}

async function chooseDataset(layers: Layer[], workspace: Workspace, loader: Loader) {
  const layer = layerWith(layers, 'dataset');
  const written = layer?.keys.dataset ?? workspace.selectedDataset;
  if (written === undefined) return undefined;
  const path = layer?.file ? resolveFrom(layer.file.file, written) : written;
  const at = layer && placeOf(layer, 'dataset');
  if (!isDatasetPath(path)) {
    const message = `"${written}" is not a dataset. Use ${DATASET_EXTENSIONS.join(', ')}.`;
    return loader.error('not-a-dataset', message, at);
  }
  const unsaved = workspace.unsaved?.[path] === undefined ? undefined : path;
  const real = isOnAnotherHost(path, workspace) ? path : await realpath(path).catch(() => unsaved);
  if (real === undefined) {
    const message = `The dataset "${written}" does not exist.`;
    const fixes =
      at?.range && (await nearbyDatasets(path, written)).map((name) => replaceFix(at.range!, name));
    return loader.error('missing-dataset', message, { ...at, subject: path, fixes });
  }
  if (!layer?.file) return path;
  const root = await realpath(workspace.root).catch(() => workspace.root);
  if (isInside(root, real)) return path;
  const message = `The dataset ${real} is outside the project, so reading it needs your consent.`;
  const problems = consentProblems(real, message, at ?? {}, workspace);
  loader.problems.push(...problems);
  return problems.length > 0 ? undefined : path;
}

/** Flags replace a file's list, but a metric that is in both keeps its entry. */
function chooseMetrics(listed: Reference[], flagged: string[]): Reference[] {
  if (flagged.length === 0) return listed;
  return [...new Set(flagged)].flatMap((target) => {
    const entries = listed.filter((reference) => reference.target === target);
    return entries.length > 0 ? entries : { target };
  });
}

/**
 * Reads the file of a request and all that it names. Bad input becomes problems.
 * `listFiles` lets a caller that watches the disk spare the search for eval files.
 */
export async function loadEvaluation(
  request: EvaluationRequest,
  workspace: Workspace,
  listFiles = recentDefinitionFiles,
): Promise<Evaluation> {
  const loader = new Loader(workspace);
  const { file, metrics: flagged = [] } = request;
  const kind = fileKind(file);
  const flags = flagLayer(request);
  if (kind === 'dataset') flags.keys.dataset ??= file;
  const { problems } = loader;
  const evaluation: Evaluation = {
    request,
    workspace,
    problems,
    flags,
    top: [],
    metrics: [],
    candidates: [],
  };
  if (!kind) {
    const kinds = 'a dataset, or a NAME.metric.md, NAME.candidate.md or NAME.eval.yaml file';
    loader.error('unknown-file', `Evalpad runs ${kinds}.`, { file });
    return evaluation;
  }
  const root = isDefinitionKind(kind) ? await loader.definition(file, kind) : undefined;
  if (isDefinitionKind(kind) && !root) return evaluation;

  const isMetric = kind === 'metric' || kind === 'code-metric';
  const isCandidate = kind === 'candidate' || kind === 'code-candidate';
  const lacksDataset = !request.dataset && !(root && 'dataset' in root.written);
  const listing =
    (isMetric || isCandidate) && lacksDataset
      ? await findListing(file, workspace, await listFiles(workspace.root))
      : undefined;
  const self: Reference = { target: file, origin: listing?.reference.origin };
  const tops = [isMetric ? undefined : root, listing?.file].filter((top) => top !== undefined);
  const listedIn = (top: DefinitionFile | undefined, key: 'metrics' | 'candidates' | 'baseline') =>
    top ? referencesIn(top, key) : [];

  const metrics = isMetric
    ? [self, ...chooseMetrics([], flagged).filter(({ target }) => target !== file)]
    : chooseMetrics(
        listedIn(
          tops.find((top) => 'metrics' in top.written),
          'metrics',
        ),
        flagged,
      );
  const evalFile = tops.find((top) => top.kind === 'eval');
  const candidates = isCandidate ? [self] : listedIn(evalFile, 'candidates');
  const parsed = (reference: Reference) => (reference === self ? root : undefined);
  const loadCandidates = (references: Reference[]) =>
    present(references.map((reference) => loader.candidate(reference, parsed(reference))));

  for (const top of tops) if (top.kind === 'eval') problems.push(...top.problems);
  const top = tops.map(layerOf);
  const datasetLayers = [flags, ...(root ? [layerOf(root)] : []), ...top];
  const isFaulty = root && 'dataset' in root.written && !root.keys.dataset && !request.dataset;
  return {
    ...evaluation,
    root,
    top,
    dataset: isFaulty ? undefined : await chooseDataset(datasetLayers, workspace, loader),
    metrics: await present(metrics.map((each) => loader.metric(each, parsed(each)))),
    candidates: await loadCandidates(candidates),
    baseline: (await loadCandidates(listedIn(evalFile, 'baseline')))[0],
    borrowsCandidates: isMetric && listing !== undefined,
  };
}
