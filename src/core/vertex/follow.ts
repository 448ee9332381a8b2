// Asks Google how a job stands, and brings in what it gave.
import { setTimeout as delay } from 'node:timers/promises';
import { problemError } from '../problem.js';
import type { RunContext } from '../run/context.js';
import { recordResults } from './batch/results.js';
import { CloudClient, jsonOf, type Operation } from './client.js';
import { Jobs, type Job, type Task } from './jobs.js';
import { recordJudge } from './tuning/trained.js';

const FIRST_POLL_MS = 1000;
const SLOWEST_POLL_MS = 60_000;
const RESOURCE = /^projects\/\w[\w.:-]*\/locations\/[\w-]+(\/[\w-]+)+$/;

/** The folder of an evaluation's results or a tuned endpoint, or why there is none. */
export type TaskEnd = { output: string } | { failure: string };

type Polled = Operation<{ outputInfo?: { gcsOutputDirectory?: string } }> & {
  state?: string;
  tunedModel?: { endpoint?: string };
};

/** Undefined while it runs. */
function endOf({ done, state = '', error, response, tunedModel }: Polled): TaskEnd | undefined {
  const [, ending] = /^JOB_STATE_(\w*SUCCEEDED|FAILED|CANCELLED|EXPIRED)$/.exec(state) ?? [];
  if (!done && !ending) return undefined;
  const output =
    ending === 'SUCCEEDED' ? tunedModel?.endpoint : response?.outputInfo?.gcsOutputDirectory;
  if (output) return { output };
  return { failure: `Vertex AI failed: ${error?.message ?? (state || 'it gave no output')}` };
}

function poller({ tasks }: Job, context: RunContext): () => Promise<(TaskEnd | undefined)[]> {
  let client: CloudClient | undefined;
  const ends: (TaskEnd | undefined)[] = [];
  async function poll(task: Task) {
    if ('failure' in task) return task;
    if (!RESOURCE.test(task.name)) {
      throw problemError('unknown-job', `"${task.name}" is not the name of a job on Vertex AI.`);
    }
    client ??= new CloudClient(context, task.name);
    return endOf(jsonOf(await client.vertex(`v1beta1/${task.name}`)));
  }
  return async () => {
    for (const [i, task] of tasks.entries()) ends[i] ??= await poll(task);
    return ends;
  };
}

function failureOf(ends: TaskEnd[]): string | undefined {
  const failures = ends.flatMap((end) => ('failure' in end ? end.failure : []));
  return failures.length === ends.length ? [...new Set(failures)].join(' ') : undefined;
}

export interface JobStatus {
  /** A job is `ready` when it has ended, and what it gave is yet to be fetched. */
  state: 'running' | 'ready' | 'fetched' | 'failed';
  failure?: string;
}

export async function jobStatus(job: Job, context: RunContext): Promise<JobStatus> {
  if (job.end) return { state: job.end.failure ? 'failed' : 'fetched', ...job.end };
  const ends = await poller(job, context)();
  if (ends.includes(undefined)) return { state: 'running' };
  const failure = failureOf(ends as TaskEnd[]);
  return failure ? { state: 'failed', failure } : { state: 'ready' };
}

/** Waits for the job's end. An evaluation is then a stored run, and a tuning has a judge. */
export async function fetchJob(job: Job, context: RunContext): Promise<Job> {
  const jobs = new Jobs(context.workspace);
  if (job.end && (job.end.failure || job.kind === 'tuning')) return job;
  // A run that was deleted can be fetched again.
  if ((await jobs.store.listRuns()).some(({ id }) => id === job.id)) return settle(jobs, job);

  const poll = poller(job, context);
  let polled = await poll();
  for (let ms = FIRST_POLL_MS; polled.includes(undefined); ms *= 1.5) {
    await delay(Math.min(ms, SLOWEST_POLL_MS), undefined, { signal: context.signal });
    polled = await poll();
  }
  const ends = polled as TaskEnd[];
  const failure = failureOf(ends);
  if (failure) return settle(jobs, job, failure);
  if (job.kind === 'tuning') {
    const judge = await recordJudge(job, (ends[0] as { output: string }).output);
    return settle(jobs, { ...job, judge });
  }
  await recordResults(job, ends, context);
  return settle(jobs, job);
}

async function settle(jobs: Jobs, job: Job, failure?: string): Promise<Job> {
  const ended = { ...job, end: { failure } };
  await jobs.save(ended);
  return ended;
}
