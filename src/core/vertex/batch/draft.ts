// Checks an evaluation against what Vertex AI takes, and writes the files that it would be sent.
import { createHash } from 'node:crypto';
import { copyFile, link, mkdir, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { readRows } from '../../dataset/read.js';
import type { Row } from '../../dataset/types.js';
import { problemError } from '../../problem.js';
import { counted, formatCount } from '../../report/format.js';
import type { RunContext } from '../../run/context.js';
import { isJudged, type Metric } from '../../run/plan.js';
import type { PreparedRun, RunRequest } from '../../run/prepare.js';
import { LogWriter } from '../../store/log.js';
import { snapshotPath } from '../../store/snapshot.js';
import { CloudClient } from '../client.js';
import { draftJob } from '../draft.js';
import { Jobs, type Draft, type EvaluationJob, type Upload } from '../jobs.js';
import { folderUri } from '../storage.js';
import { Instances, metricRequest } from './metrics.js';
import { servicePlan } from './service-plan.js';

export const JOB_ROWS = 'rows.jsonl';

export interface BatchOptions {
  bucket?: string;
  /** The `gs://` URI of which the request's dataset is a copy. */
  source?: string;
  /** Goes on without the metrics that the service does not take. */
  skipUnsupported?: boolean;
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
  const { gitCommit } = prepared;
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
  return draftJob(request, context, (prepared, start) => draftOf(prepared, start, options));
}
