// Checks an evaluation against what Vertex AI takes, and writes the files that it would be sent.
import { createHash } from 'node:crypto';
import { copyFile, link, mkdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readRows } from '../../dataset/read.js';
import type { Row } from '../../dataset/types.js';
import { DEFAULT_GEMINI_JUDGE } from '../../models/names.js';
import { ProblemError, problemError, type Problem } from '../../problem.js';
import { replaceFile } from '../../replace-file.js';
import { counted, formatCount } from '../../report/format.js';
import type { RunContext } from '../../run/context.js';
import { isJudged, type Metric, type Plan } from '../../run/plan.js';
import { prepareRun, type PreparedRun, type RunRequest } from '../../run/prepare.js';
import { newRunId } from '../../run/recorder.js';
import { currentCommit } from '../../store/git.js';
import { LogWriter } from '../../store/log.js';
import { snapshotPath } from '../../store/snapshot.js';
import { CloudClient } from '../client.js';
import { Jobs, type Draft, type EvaluationJob, type Upload } from '../jobs.js';
import { folderUri, Storage } from '../storage.js';
import { googleModel, literalVariables } from '../template.js';
import { differencesIn, Instances, metricRequest, obstacleTo } from './metrics.js';

export const JOB_ROWS = 'rows.jsonl';

export interface BatchOptions {
  bucket?: string;
  /** The `gs://` URI of which the request's dataset is a copy. */
  source?: string;
  /** Goes on without the metrics that the service does not take. */
  skipUnsupported?: boolean;
}

/** Rows are needed here too: to check the templates against, and to show beside the results. */
export async function downloadDataset(uri: string, context: RunContext): Promise<string> {
  const storage = new Storage(new CloudClient(context));
  const { store, folder } = new Jobs(context.workspace);
  const hash = createHash('sha256').update(uri).digest('hex').slice(0, 16);
  const path = join(folder, 'datasets', hash, basename(uri).replace(/[^\p{L}\p{N}._-]/gu, '_'));
  await store.create();
  await replaceFile(path, storage.download(uri));
  return path;
}

/** For preparing only: a default judge that Vertex AI lacks, or none, gives way to Gemini. */
export function withGoogleJudge(context: RunContext): RunContext {
  const { workspace } = context;
  const { judge = '' } = workspace.settings;
  const settings = {
    ...workspace.settings,
    judge: googleModel(judge) ? judge : DEFAULT_GEMINI_JUDGE,
  };
  return { ...context, workspace: { ...workspace, settings } };
}

/** The plan as the service will run it, and all that the user should know of that. */
function servicePlan(plan: Plan, skipUnsupported = false): { plan: Plan; warnings: Problem[] } {
  const { file } = plan;
  if (plan.candidate || plan.baseline) {
    const message = 'Vertex AI scores responses that a dataset already has, and generates none.';
    const advice = 'Run this here, export the results as JSONL, and submit those.';
    throw problemError('generates', `${message} ${advice}`, { file });
  }
  const taken = plan.metrics.filter((metric) => !obstacleTo(metric));
  const others = plan.metrics.filter(obstacleTo);
  const isAbout = (key: string) => (metric: Metric) =>
    key.slice(0, key.lastIndexOf('/')) === metric.name;
  const skips = skipUnsupported && taken.length > 0;
  const refusals = others.map((metric): Problem => {
    const hasThreshold = plan.thresholds.some(({ key }) => isAbout(key)(metric));
    const result = ` It is left out${hasThreshold ? ', and so is its threshold' : ''}.`;
    return {
      code: taken.length > 0 && !skips ? 'unsupported-metric' : 'not-on-vertex',
      severity: skips ? 'warning' : 'error',
      message: `Vertex AI does not take ${metric.name}: ${obstacleTo(metric)}.${skips ? result : ''}`,
    };
  });
  const errors = [...taken.filter(isJudged).flatMap(literalVariables), ...(skips ? [] : refusals)];
  if (errors.length > 0) throw new ProblemError(errors);

  const namesByNote = new Map<string, string[]>();
  for (const metric of taken) {
    for (const note of differencesIn(metric)) {
      namesByNote.set(note, [...(namesByNote.get(note) ?? []), metric.name]);
    }
  }
  const notes = [...namesByNote].map(([note, names]): Problem => {
    const message = `${names.join(', ')}: ${note}`;
    return { code: 'scored-differently', severity: 'warning', message };
  });
  const metrics = taken.map((it) =>
    isJudged(it) ? { ...it, judge: `vertex/${googleModel(it.judge)}`, generationConfig: {} } : it,
  );
  const thresholds = plan.thresholds.filter(({ key }) => taken.some(isAbout(key)));
  return { plan: { ...plan, metrics, thresholds }, warnings: [...refusals, ...notes] };
}

/** Writes what the metric reads of each row. Rows that read alike are sent, and billed, once. */
async function writeInstances(
  metric: Metric,
  batches: AsyncIterable<Row[]>,
  path: string,
  signal: AbortSignal,
) {
  const instances = new Instances(metric);
  const keys = new Set<string>();
  const digest = createHash('sha256');
  const log = new LogWriter(path);
  // Whether the dataset's own lines would do.
  let isAsGiven = true;
  try {
    for await (const rows of batches) {
      signal.throwIfAborted();
      const lines = rows.map(({ cells, derived }) => {
        const found = instances.of(cells);
        const key = 'instance' in found && instances.key(found.instance);
        isAsGiven &&= !derived && key === instances.key(cells);
        if (!key || keys.has(key)) return '';
        keys.add(key);
        return `${JSON.stringify(found.instance)}\n`;
      });
      const bytes = Buffer.from(lines.join(''));
      log.append(bytes);
      digest.update(bytes);
    }
  } finally {
    log.close();
  }
  if (keys.size === 0)
    throw problemError('no-rows', `No row has what Vertex AI needs for ${metric.name}.`);
  return { count: keys.size, digest: digest.digest('hex'), isAsGiven };
}

function readColumns({ inputs }: Metric): string[] {
  return Object.values(inputs).flatMap((it) => ('columns' in it ? it.columns : it.path.join('.')));
}

async function draftOf(
  prepared: PreparedRun,
  start: Pick<EvaluationJob, 'id' | 'startedAt'>,
  { bucket, source, skipUnsupported }: BatchOptions,
): Promise<Draft<EvaluationJob>> {
  const { request, context, fingerprint, columns, rowCount } = prepared;
  const { plan, warnings } = servicePlan(prepared.plans[0]!, skipUnsupported);
  const { parent } = new CloudClient(context);
  const folder = `${folderUri(bucket)}/evalpad/${start.id}`;
  const jobs = new Jobs(context.workspace);
  await mkdir(jobs.path(start.id), { recursive: true });
  // The store prunes rows that no run refers to.
  const rowPaths = [
    snapshotPath(jobs.store.rowsFolder, fingerprint),
    jobs.path(start.id, JOB_ROWS),
  ] as const;
  await link(...rowPaths).catch(() => copyFile(...rowPaths));

  const original = !request.rows && /\.jsonl$/i.test(source ?? '') ? source : undefined;
  const uploads = new Map<string, Upload>();
  const uploaded = new Set<string>();
  const requests: Draft['requests'] = [];
  const billed: string[] = [];
  // A task for each metric, since results do not say which metric they are of.
  for (const [i, metric] of plan.metrics.entries()) {
    const name = `instances-${i + 1}.jsonl`;
    const path = jobs.path(start.id, name);
    const batches = original ? readRows({ path: plan.dataset }) : prepared.rows();
    const { count, digest, isAsGiven } = await writeInstances(
      metric,
      batches,
      path,
      context.signal,
    );
    const inPlace = isAsGiven ? original : undefined;
    if (inPlace || uploads.has(digest)) await rm(path);
    else uploads.set(digest, { path, uri: `${folder}/${name}` });
    if (!inPlace) for (const column of readColumns(metric)) uploaded.add(column);
    const json = {
      dataset: { gcsSource: { uris: [inPlace ?? uploads.get(digest)!.uri] } },
      outputConfig: { gcsDestination: { outputUriPrefix: `${folder}/results-${i + 1}` } },
      ...metricRequest(metric, parent),
    };
    requests.push({ path: ':evaluateDataset', json });
    const rows = inPlace ? rowCount : count;
    billed.push(
      isJudged(metric)
        ? `${metric.name} (${formatCount(rows * metric.samplingCount)} calls to ${metric.judge})`
        : metric.name,
    );
  }

  const title = basename(plan.file);
  const name = request.runName ?? `${title} on Vertex AI`;
  const gitCommit = await currentCommit(context.workspace.root);
  const run = { name, plan, fingerprint, columns, rowCount, selection: request.rows, gitCommit };
  const rows = `${counted(rowCount, 'row')} of ${basename(plan.dataset)}`;
  return {
    job: { ...start, kind: 'evaluation', title, tasks: [], run },
    uploads: [...uploads.values()],
    requests,
    description: [
      uploads.size > 0
        ? `Uploads ${rows} (${[...uploaded].join(', ')}) to ${folder}, where the results go too.`
        : `Reads ${source} where it is. The results go to ${folder}.`,
      `Bills ${parent} for ${billed.join(', ')}.`,
    ],
    warnings: [...prepared.warnings, ...warnings],
  };
}

/** It sends nothing. Pass the draft to `startJob`, or forget its job. */
export function draftEvaluation(
  request: RunRequest,
  options: BatchOptions,
  context: RunContext,
): Promise<Draft<EvaluationJob>> {
  const startedAt = new Date().toISOString();
  const id = newRunId(startedAt);
  return new Jobs(context.workspace).draft(id, async () => {
    const prepared = await prepareRun({ ...request, dryRun: true }, withGoogleJudge(context));
    return draftOf(prepared, { id, startedAt }, options);
  });
}
