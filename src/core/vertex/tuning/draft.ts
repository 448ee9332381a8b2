// Turns a metric and its human labels into the files and the request of a tuning job.
import { basename } from 'node:path';
import { distinctLabels } from '../../calibration/calibrate.js';
import {
  judgedValues,
  preparedRows,
  storedRows,
  type MetricRows,
} from '../../calibration/judged-rows.js';
import {
  labelledRows,
  vertexColumn,
  type LabelledRow,
  type LabelledRows,
} from '../../calibration/labelled-rows.js';
import { ENOUGH_LABELS } from '../../calibration/wording.js';
import { problemError, type Problem } from '../../problem.js';
import { counted } from '../../report/format.js';
import type { RunContext } from '../../run/context.js';
import { isJudged, readsGenerated, type JudgeMetric, type Plan } from '../../run/plan.js';
import type { PreparedRun, RunRequest } from '../../run/prepare.js';
import { LogWriter } from '../../store/log.js';
import { Store } from '../../store/store.js';
import { CloudClient } from '../client.js';
import { draftJob } from '../draft.js';
import { Jobs, type Draft, type TuningJob, type Upload } from '../jobs.js';
import { folderUri } from '../storage.js';
import { exampleLines, FEWEST_TEXTS, holdOut, textOf } from './examples.js';
import { ADAPTER_SIZES, TUNING_DEFAULTS, type TuningOptions } from './options.js';

function onlyJudge({ metrics, file }: Plan): JudgeMetric {
  const judged = metrics.filter(isJudged);
  if (judged.length === 1) return judged[0]!;
  if (judged.length === 0) {
    throw problemError('no-judge-metric', 'There is no judge metric to tune for.', { file });
  }
  const message = `A judge is tuned for one metric, and this has ${judged.length}.`;
  const suggestions = judged.map((metric) => metric.file ?? metric.name);
  throw problemError('which-metric', message, { file, suggestions });
}

/** Generated responses were labelled in runs of this file on this dataset. Newest first. */
async function* sourcesOf(
  prepared: PreparedRun,
  metric: JudgeMetric,
): AsyncGenerator<MetricRows[]> {
  if (!readsGenerated(metric)) {
    yield [preparedRows(prepared, metric)];
    return;
  }
  const { file, dataset } = prepared.plans[0]!;
  const store = new Store(prepared.context.workspace);
  const runs = await store.listRuns();
  const earlier = runs.filter(({ plan }) => plan.file === file && plan.dataset === dataset);
  for (const group of new Set(earlier.map((run) => run.group))) {
    const members = earlier.filter((run) => run.group === group);
    const opened = await Promise.all(members.map(({ id }) => store.openRun(id)));
    // The judge is taught the template as it is now.
    const sources = storedRows(opened, metric.name).map((source) => ({ ...source, metric }));
    if (sources.length > 0) yield sources;
  }
}

/** Of several runs, the one with the most labels: the newest may be a trial on a few rows. */
async function mostLabelled(prepared: PreparedRun, metric: JudgeMetric, column?: string) {
  let most: { sources: MetricRows[]; found: LabelledRows; rows: LabelledRow[] } | undefined;
  for await (const sources of sourcesOf(prepared, metric)) {
    const found = await labelledRows(sources, { columns: prepared.columns, column });
    const rows = distinctLabels(found.rows).filter(({ row }) => !row.isExample);
    if (!most || rows.length > most.rows.length) most = { sources, found, rows };
  }
  if (most) return most;
  const message = `${metric.name} judges generated responses. Run this file, and label them first.`;
  throw problemError('no-labels', message, { file: prepared.request.file });
}

async function writeExamples(sources: MetricRows[], rows: LabelledRow[], { path }: Upload) {
  const labels = new Map(rows.map(({ row, label }) => [`${row.run} ${row.position}`, label]));
  const log = new LogWriter(path);
  try {
    for (const [run, source] of sources.entries()) {
      let position = 0;
      for await (const entries of source.entries()) {
        for (const entry of entries) {
          const label = labels.get(`${run} ${position++}`);
          if (label === undefined) continue;
          log.append(exampleLines(source.metric, judgedValues(source, entry)!, label));
        }
      }
    }
  } finally {
    log.close();
  }
}

async function draftOf(
  prepared: PreparedRun,
  start: Pick<TuningJob, 'id' | 'startedAt'>,
  options: TuningOptions,
): Promise<Draft<TuningJob>> {
  const { request, context } = prepared;
  const { dataset } = prepared.plans[0]!;
  // The labels that an earlier tuned judge learned from are as good as any for a new one.
  const metric = { ...onlyJudge(prepared.plans[0]!), judge: '' };
  const labelColumn = options.human ?? options.labelColumns?.get(metric.name);
  const { sources, found, rows } = await mostLabelled(prepared, metric, labelColumn);
  const texts = new Set(rows.map(textOf)).size;
  if (texts < FEWEST_TEXTS) {
    const message = `Tuning takes labels on at least ${FEWEST_TEXTS} different rows, and ${metric.name} has ${texts}.`;
    const column = `, or in a column "${found.column ?? vertexColumn(metric)}"`;
    const advice = `Label rows in the editor${readsGenerated(metric) ? '' : column}.`;
    throw problemError('few-labels', `${message} ${advice}`, { file: dataset });
  }

  const { baseModel, validationShare, seed, adapterSize } = { ...TUNING_DEFAULTS, ...options };
  const { parent, destination } = new CloudClient(context);
  const folder = `${folderUri(options.bucket)}/evalpad/${start.id}`;
  const jobs = new Jobs(context.workspace);
  const [training, validation] = ['training.jsonl', 'validation.jsonl'].map((name) => ({
    path: jobs.path(start.id, name),
    uri: `${folder}/${name}`,
  })) as [Upload, Upload];
  const heldOut = holdOut(rows, validationShare, seed);
  const taught = rows.filter((row) => !heldOut.has(row));
  await writeExamples(sources, taught, training);
  await writeExamples(sources, [...heldOut], validation);

  const json = {
    baseModel,
    tunedModelDisplayName: `${metric.name.slice(0, 100)} judge`,
    supervisedTuningSpec: {
      trainingDatasetUri: training.uri,
      validationDatasetUri: validation.uri,
      hyperParameters: {
        epochCount: options.epochs,
        learningRateMultiplier: options.learningRateMultiplier,
        adapterSize: adapterSize && ADAPTER_SIZES[adapterSize],
      },
    },
  };
  const trained = taught.map(({ row: { number, candidate, key }, label }) => {
    return { label: label!, row: number, candidate, excerpt: '', at: start.startedAt, key };
  });
  const { file, mapping, metrics, model } = request;
  const few: Problem = {
    code: 'few-labels',
    severity: 'warning',
    message: `It takes ${ENOUGH_LABELS} held-out labels to tell whether the tuned judge is better.`,
  };
  return {
    job: {
      ...start,
      ...{ kind: 'tuning', title: `judge for ${metric.name}`, tasks: [], trained, labelColumn },
      metric: metric.name,
      metricFile: metric.file,
      request: { file, mapping, metrics, model, dataset },
      project: destination.project!,
      heldOut: [...heldOut].map(({ row }) => row.number - 1),
    },
    uploads: [training, validation],
    requests: [{ path: '/tuningJobs', json }],
    description: [
      `Uploads ${counted(rows.length, 'labelled row')} of ${basename(dataset)}, as the judge is shown them, to ${folder}: ${taught.length} to learn from, and ${heldOut.size} held out.`,
      `Bills ${parent} for tuning ${baseModel}.`,
    ],
    warnings: [...found.problems, ...(heldOut.size < ENOUGH_LABELS ? [few] : [])],
  };
}

/** It sends nothing. Pass the draft to `startJob`, or forget its job. */
export function draftTuning(
  request: RunRequest,
  options: TuningOptions,
  context: RunContext,
): Promise<Draft<TuningJob>> {
  return draftJob(request, context, (prepared, start) => draftOf(prepared, start, options));
}
