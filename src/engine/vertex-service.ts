import { setKey } from '../core/files/write.js';
import type { RunRequest } from '../core/run/prepare.js';
import { Store } from '../core/store/store.js';
import { downloadDataset } from '../core/vertex/batch/download.js';
import { draftEvaluation, type BatchOptions } from '../core/vertex/batch/draft.js';
import { CloudClient } from '../core/vertex/client.js';
import { experimentId, logRun } from '../core/vertex/experiments.js';
import { fetchJob } from '../core/vertex/follow.js';
import { Jobs, type Draft } from '../core/vertex/jobs.js';
import { startJob } from '../core/vertex/start.js';
import { draftTuning } from '../core/vertex/tuning/draft.js';
import type { TuningOptions } from '../core/vertex/tuning/options.js';
import type { EngineContext } from './context.js';

export function vertexService(context: EngineContext) {
  const jobsOf = async (root: string) => new Jobs(await context.workspace(root));

  return {
    downloadVertexDataset: async (file: string, uri: string, signal: AbortSignal) =>
      downloadDataset(uri, await context.forRun(file, signal)),

    draftVertexEvaluation: async (
      request: RunRequest,
      options: BatchOptions,
      signal: AbortSignal,
    ) => draftEvaluation(request, options, await context.forRun(request.file, signal)),

    draftVertexTuning: async (request: RunRequest, options: TuningOptions, signal: AbortSignal) =>
      draftTuning(request, options, await context.forRun(request.file, signal)),

    startVertexJob: async (root: string, draft: Draft, signal: AbortSignal) =>
      startJob(draft, await context.forRun(root, signal)),

    vertexJobs: async (root: string) => (await jobsOf(root)).list(),

    forgetVertexJob: async (root: string, id: string) => (await jobsOf(root)).forget(id),

    /** It settles when the job has ended, which may be hours away. */
    fetchVertexJob: async (root: string, id: string, signal: AbortSignal) =>
      fetchJob(await (await jobsOf(root)).find(id), await context.forRun(root, signal)),

    async judgeEdits(file: string, judge: string) {
      const text = await context.text(file);
      return setKey(text, 'metric', ['judge'], judge);
    },

    /** Where a run would be logged. It sends nothing. */
    async vertexExperiment(root: string, id: string) {
      const runContext = await context.forRun(root);
      const { parent } = new CloudClient(runContext);
      return {
        parent,
        experiment: experimentId(await new Store(runContext.workspace).findRun(id)),
      };
    },

    async logRunToVertex(root: string, id: string, experiment: string, signal: AbortSignal) {
      const runContext = await context.forRun(root, signal);
      return logRun(await new Store(runContext.workspace).findRun(id), experiment, runContext);
    },
  };
}
