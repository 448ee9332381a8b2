// Work that Vertex AI does in the background. It is kept in the store, and so outlives its process.
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { EvaluationRequest } from '../files/request.js';
import { problemError, type Problem } from '../problem.js';
import { replaceFile } from '../replace-file.js';
import type { LabelRecord } from '../store/labels.js';
import { writeFailure } from '../store/log.js';
import type { RunManifest } from '../store/manifest.js';
import { Store } from '../store/store.js';
import type { Workspace } from '../workspace.js';

/** One request to Google: the name of what it started, or why it started nothing. */
export type Task = { name: string } | { failure: string };

interface JobBase {
  id: string;
  title: string;
  startedAt: string;
  tasks: Task[];
  /** Set once the job has ended, and what it gave has been brought in. */
  end?: { failure?: string };
}

/** It has a task for each metric of its plan, and its run takes its id. */
export interface EvaluationJob extends JobBase {
  kind: 'evaluation';
  run: Pick<
    RunManifest,
    'name' | 'plan' | 'fingerprint' | 'columns' | 'selection' | 'rowCount' | 'gitCommit'
  >;
}

export interface TuningJob extends JobBase {
  kind: 'tuning';
  /** It evaluates the metric on its dataset. */
  request: EvaluationRequest & { dataset: string };
  metric: string;
  metricFile?: string;
  labelColumn?: string;
  project: string;
  trained: Omit<LabelRecord, 'metric'>[];
  /** The index of each row that was held out. */
  heldOut: number[];
  /** The tuned endpoint, as `vertex/…`. */
  judge?: string;
}

export type Job = EvaluationJob | TuningJob;

export interface Upload {
  path: string;
  uri: string;
}

/** All that a job would send, for the user to agree to. Nothing has left the machine. */
export interface Draft<Kind extends Job = Job> {
  job: Kind;
  uploads: Upload[];
  /** One for each task. Paths are below the project's location. */
  requests: { path: string; json: object }[];
  /** What will be uploaded where, and what will be billed, in sentences. */
  description: string[];
  warnings: Problem[];
}

const ID = /^\d{8}-\d{6}-\w+$/;

export class Jobs {
  readonly store: Store;
  readonly folder: string;

  constructor(workspace: Workspace) {
    this.store = new Store(workspace);
    this.folder = join(this.store.folder, 'vertex');
  }

  path(id: string, ...names: string[]): string {
    if (!ID.test(id)) throw problemError('unknown-job', `"${id}" is not a job's id.`);
    return join(this.folder, id, ...names);
  }

  /** Newest first. Those in a store that git tracks could be anybody's, so they do not count. */
  async list(): Promise<Job[]> {
    const ids = (await readdir(this.folder).catch(() => [])).filter((name) => ID.test(name));
    if (ids.length === 0 || (await this.store.isTracked())) return [];
    // A draft has no such file.
    const read = (id: string) =>
      readFile(this.path(id, 'job.json'), 'utf8')
        .then((text) => JSON.parse(text) as Job)
        .catch(() => []);
    const jobs = (await Promise.all(ids.map(read))).flat();
    return jobs.sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }

  /** By the start or the end of its id; with no reference, the newest. */
  async find(reference = ''): Promise<Job> {
    const [job, other] = (await this.list()).filter(
      ({ id }) => id.startsWith(reference) || id.endsWith(reference),
    );
    if (job && !(reference && other)) return job;
    const message = job
      ? `"${reference}" could be ${job.id} or ${other?.id}.`
      : `There is no Vertex AI job ${reference && `"${reference}" `}here.`;
    throw problemError('unknown-job', message);
  }

  async save(job: Job): Promise<void> {
    const path = this.path(job.id, 'job.json');
    await replaceFile(path, JSON.stringify(job), { flush: true }).catch((error: unknown) => {
      throw writeFailure(path, error);
    });
  }

  /** Removes a job, or a draft, from this machine alone. */
  async forget(id: string): Promise<void> {
    await rm(this.path(id), { recursive: true, force: true });
  }

  /** Makes a draft, and leaves nothing of one that fails. */
  async draft<Kind extends Job>(id: string, make: () => Promise<Draft<Kind>>) {
    if (await this.store.isTracked()) {
      const message = 'Git tracks this store, so a job kept in it could not be trusted.';
      const advice = 'Remove it from git with `git rm -r --cached`.';
      throw problemError('tracked-store', `${message} ${advice}`, { file: this.store.folder });
    }
    return make().catch(async (error: unknown) => {
      await this.forget(id);
      throw error;
    });
  }
}
