import { DEFAULT_GEMINI_JUDGE } from '../models/names.js';
import type { RunContext } from '../run/context.js';
import { prepareRun, type PreparedRun, type RunRequest } from '../run/prepare.js';
import { newRunId } from '../run/recorder.js';
import { Jobs, type Draft, type Job } from './jobs.js';
import { googleModel } from './template.js';

/** For preparing only: a default judge that Vertex AI lacks, or none, gives way to Gemini. */
function withGoogleJudge(context: RunContext): RunContext {
  const { workspace } = context;
  const { judge = '' } = workspace.settings;
  const settings = {
    ...workspace.settings,
    judge: googleModel(judge) ? judge : DEFAULT_GEMINI_JUDGE,
  };
  return { ...context, workspace: { ...workspace, settings } };
}

/** Checks a request, and drafts a job from it. A draft that fails leaves nothing behind. */
export function draftJob<Kind extends Job>(
  request: RunRequest,
  context: RunContext,
  draftOf: (prepared: PreparedRun, start: Pick<Job, 'id' | 'startedAt'>) => Promise<Draft<Kind>>,
): Promise<Draft<Kind>> {
  const startedAt = new Date().toISOString();
  const id = newRunId(startedAt);
  return new Jobs(context.workspace).draft(id, async () => {
    const prepared = await prepareRun({ ...request, dryRun: true }, withGoogleJudge(context));
    return draftOf(prepared, { id, startedAt });
  });
}
