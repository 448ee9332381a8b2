import { constants, copyFile, mkdir } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import { messageOf, ProblemError, problemError } from '../core/problem.js';
import { checkExportPath, exportRuns } from '../core/report/export.js';
import { counted } from '../core/report/format.js';
import { table } from '../core/report/terminal-text.js';
import type { RunContext } from '../core/run/context.js';
import { verdictOf } from '../core/run/thresholds.js';
import { Store } from '../core/store/store.js';
import { downloadDataset } from '../core/vertex/batch/download.js';
import { draftEvaluation, type BatchOptions } from '../core/vertex/batch/draft.js';
import { logRun } from '../core/vertex/experiments.js';
import { fetchJob, jobStatus } from '../core/vertex/follow.js';
import { Jobs, type Draft, type Job, type TuningJob } from '../core/vertex/jobs.js';
import { startJob } from '../core/vertex/start.js';
import { bucketOf, isStorageUri } from '../core/vertex/storage.js';
import { draftTuning } from '../core/vertex/tuning/draft.js';
import type { TuningOptions } from '../core/vertex/tuning/options.js';
import { EXIT } from './exit-status.js';
import { contextOf, openStore, requestOf, type EvaluationFlags } from './options.js';
import { printRuns, printWhatWentWrong } from './run-summary.js';
import { EXIT_BY_VERDICT } from './run.js';
import { print, printJson, printNote, printProblems, shortPath } from './terminal.js';

interface Flags extends EvaluationFlags, BatchOptions, TuningOptions {
  json?: boolean;
  dryRun?: boolean;
  wait?: boolean;
  runName?: string;
  limit?: number;
  output?: string[];
  saveExamples?: string;
}

/** Ctrl+C ends the command, and never a job that has started. */
async function withContext(
  flags: Flags,
  file: string | undefined,
  work: (context: RunContext) => Promise<number>,
) {
  const context = await contextOf(flags, file);
  return work(context).catch((error: unknown) => {
    if (!context.signal.aborted) throw error;
    printNote('Cancelled. Any job that has started goes on: see `evalpad vertex status`.');
    return EXIT.cancelled;
  });
}

const quoted = (text: string) => (/^[\w./\\:@=-]+$/.test(text) ? text : JSON.stringify(text));

function printJudge(job: TuningJob, json = false): void {
  const { id, judge = '', heldOut, labelColumn, request } = job;
  if (json) return printJson({ id, judge, held_out: heldOut.length });
  const flag = (name: string, values: (string | undefined)[] = []) =>
    values.flatMap((value) => (value ? [`--${name}`, value] : []));
  const check = [
    ...['evalpad', 'calibrate', shortPath(request.file), '--dataset', shortPath(request.dataset)],
    ...flag(
      'metric',
      request.metrics?.map((it) => (isAbsolute(it) ? shortPath(it) : it)),
    ),
    ...flag(
      'map',
      Object.entries(request.mapping ?? {}).map((pair) => pair.join('=')),
    ),
    ...flag('model', [request.model]),
    ...flag('human', [labelColumn]),
    ...flag('judge', [judge]),
  ];
  print(judge);
  printNote(
    `Check it on the ${counted(heldOut.length, 'held-out label')}: ${check.map(quoted).join(' ')}`,
  );
  printNote(`To keep it, write this for ${job.metric}: judge: ${judge}`);
}

async function bringIn(started: Job, flags: Flags, context: RunContext): Promise<number> {
  const job = await fetchJob(started, context);
  if (job.end?.failure) throw problemError('job-failed', job.end.failure);
  if (job.kind === 'tuning') {
    printJudge(job, flags.json);
    return EXIT.done;
  }
  const store = new Store(context.workspace);
  const runs = [await store.findRun(job.id)];
  await printWhatWentWrong(runs, store);
  printRuns(runs, flags.json);
  for (const path of flags.output ?? []) await exportRuns(store, [job.id], path);
  return EXIT_BY_VERDICT[verdictOf(runs)];
}

async function start(draft: Draft, flags: Flags, context: RunContext): Promise<number> {
  const { description, warnings, uploads } = draft;
  printProblems(warnings);
  if (flags.dryRun) {
    await new Jobs(context.workspace).forget(draft.job.id);
    if (flags.json) printJson({ uploads: uploads.map(({ uri }) => uri), requests: draft.requests });
    else print(description.join('\n'));
    return EXIT.done;
  }
  printNote(description.join('\n'));
  const job = await startJob(draft, context);
  const failures = job.tasks.flatMap((task, i) =>
    'failure' in task && job.kind === 'evaluation'
      ? `${job.run.plan.metrics[i]?.name}: ${task.failure}`
      : [],
  );
  for (const failure of failures) printNote(failure);
  const { folder } = new Store(context.workspace);
  const store =
    folder === (await openStore({})).folder ? '' : ` --store ${quoted(shortPath(folder))}`;
  printNote(`Started. To fetch it when it ends: evalpad vertex fetch ${job.id} --wait${store}`);
  if (flags.wait) return bringIn(job, flags, context);
  if (flags.json) printJson({ id: job.id, tasks: job.tasks });
  else print(job.id);
  return failures.length > 0 ? EXIT.unscored : EXIT.done;
}

export const submit = (file: string, flags: Flags): Promise<number> =>
  withContext(flags, isStorageUri(file) ? undefined : file, async (context) => {
    const source = [flags.dataset ?? file].find(isStorageUri);
    const copy = source && (await downloadDataset(source, context));
    const request = {
      ...requestOf(file === source ? copy! : file, { ...flags, dataset: copy ?? flags.dataset }),
      runName: flags.runName,
      rows: flags.limit ? ({ kind: 'first', count: flags.limit } as const) : undefined,
    };
    const options = { ...flags, source, bucket: flags.bucket ?? (source && bucketOf(source)) };
    return start(await draftEvaluation(request, options, context), flags, context);
  });

async function saveExamples({ uploads }: Draft, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const { path } of uploads) {
    await copyFile(path, join(folder, basename(path)), constants.COPYFILE_EXCL);
  }
}

export const tune = (file: string, flags: Flags): Promise<number> =>
  withContext(flags, file, async (context) => {
    const draft = await draftTuning(requestOf(file, flags), flags, context);
    const folder = flags.saveExamples;
    if (folder) {
      await saveExamples(draft, folder).catch(async (error: unknown) => {
        await new Jobs(context.workspace).forget(draft.job.id);
        throw problemError('not-saved', `Cannot save the examples: ${messageOf(error)}`);
      });
    }
    return start(draft, flags, context);
  });

export const status = (reference: string | undefined, flags: Flags): Promise<number> =>
  withContext(flags, undefined, async (context) => {
    const jobs = new Jobs(context.workspace);
    const rows = [];
    for (const job of reference ? [await jobs.find(reference)] : await jobs.list()) {
      // One job that Google no longer knows must not hide the others.
      const { state, failure = null } = await jobStatus(job, context).catch((error: unknown) => {
        if (!(error instanceof ProblemError)) throw error;
        return { state: 'unknown', failure: error.message };
      });
      rows.push({ id: job.id, kind: job.kind, title: job.title, state, failure });
    }
    const cells = rows.map((row) => Object.values(row).map((cell) => cell ?? ''));
    if (flags.json) printJson({ jobs: rows });
    else print(rows[0] ? table(Object.keys(rows[0]), cells) : 'No jobs yet.');
    return rows.some(({ state }) => state === 'unknown') ? EXIT.badInput : EXIT.done;
  });

export const fetch = (reference: string | undefined, flags: Flags): Promise<number> =>
  withContext(flags, undefined, async (context) => {
    const job = await new Jobs(context.workspace).find(reference);
    const plans = job.kind === 'evaluation' ? [job.run.plan] : [];
    for (const path of flags.output ?? []) await checkExportPath(path, plans);
    if (!flags.wait && (await jobStatus(job, context)).state === 'running') {
      throw problemError('job-running', `${job.id} is still running. Pass --wait to wait for it.`);
    }
    return bringIn(job, flags, context);
  });

export const log = (reference: string, flags: Flags): Promise<number> =>
  withContext(flags, undefined, async (context) => {
    const run = await new Store(context.workspace).findRun(reference);
    const logged = await logRun(run, flags.experiment, context);
    if (flags.json) printJson({ id: run.id, ...logged });
    else print(`Logged ${run.id} to the experiment ${logged.experiment}: ${logged.url}`);
    return EXIT.done;
  });
