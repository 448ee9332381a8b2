import { rm } from 'node:fs/promises';
import { messageOf } from '../problem.js';
import type { RunContext } from '../run/context.js';
import { CloudClient, jsonOf } from './client.js';
import { Jobs, type Draft, type Job } from './jobs.js';
import { Storage } from './storage.js';

/**
 * Uploads a draft's files and starts its tasks. It throws unless at least one has started, and
 * each is stored as it does, so that nothing which is billed goes unrecorded.
 */
export async function startJob<Kind extends Job>(
  { job, uploads, requests }: Draft<Kind>,
  context: RunContext,
): Promise<Kind> {
  const jobs = new Jobs(context.workspace);
  try {
    const storage = new Storage(new CloudClient(context));
    for (const { path, uri } of uploads) await storage.upload(path, uri);

    // A request that is cancelled halfway could start a task whose name is never learned.
    const client = new CloudClient({ ...context, signal: new AbortController().signal });
    for (const [i, { path, json }] of requests.entries()) {
      try {
        context.signal.throwIfAborted();
        const reply = await client.vertex(`v1beta1/${client.parent}${path}`, { json, once: true });
        job.tasks[i] = { name: jsonOf<{ name: string }>(reply).name };
      } catch (error) {
        if (i === 0) throw error;
        job.tasks[i] = { failure: `It was not started. ${messageOf(error)}` };
      }
      await jobs.save(job);
    }
    return job;
  } finally {
    if (job.tasks.length === 0) await jobs.forget(job.id);
    for (const { path } of uploads) await rm(path, { force: true });
  }
}
