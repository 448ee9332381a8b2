import type { DatasetProfile, DatasetSource } from '../dataset/types.js';
import { checkEvaluation } from '../files/check.js';
import { loadEvaluation } from '../files/load.js';
import type { EvaluationRequest } from '../files/request.js';
import type { Workspace } from '../workspace.js';
import { sourceOf } from './context.js';

/** Checks a file against its dataset, and adds the dataset's own problems. */
export async function checkFile(
  request: EvaluationRequest,
  workspace: Workspace,
  profileOf: (source: DatasetSource) => Promise<DatasetProfile>,
  forRun = false,
) {
  const evaluation = await loadEvaluation(request, workspace);
  const source = evaluation.dataset ? sourceOf(evaluation.dataset, workspace) : undefined;
  const profile = source && (await profileOf(source));
  const { plans, problems } = checkEvaluation(evaluation, profile, { forRun });
  return { plans, problems: [...problems, ...(profile?.problems ?? [])], source, profile };
}
