import { resolve } from 'node:path';
import { predefinedNames, predefinedPath } from '../../../../catalog/catalog.js';
import type { DatasetScans } from '../../../dataset/scans.js';
import { checkEvaluation } from '../../../files/check.js';
import { loadEvaluation } from '../../../files/load.js';
import type { EvaluationRequest } from '../../../files/request.js';
import { portablePath } from '../../../paths.js';
import {
  distinctProblems,
  isError,
  problemError,
  ProblemError,
  type Problem,
} from '../../../problem.js';
import { sourceOf } from '../../../run/context.js';
import { isJudged, type Metric } from '../../../run/plan.js';
import { builtinMetrics } from '../../../scoring/builtins.js';
import type { Workspace } from '../../../workspace.js';
import { indent } from '../syntax/code.js';
import { EvaluationWriter } from './evaluation.js';
import { Frame } from './frame.js';
import { Program } from './program.js';
import { readingCode } from './reader.js';

/** An eval file that is not on the disk, and is empty. */
const LONE = '.lone.eval.yaml';

/** Judge settings and trajectories exist only in the SDK's preview package. */
const needsPreview = (metric: Metric) =>
  isJudged(metric) || (metric.kind === 'computed' && metric.metric.startsWith('trajectory'));

/** What exports a predefined or computed metric by itself. Undefined for any other name. */
export function predefinedRequest(name: string): EvaluationRequest | undefined {
  if (predefinedNames().includes(name)) return { file: predefinedPath(name) };
  return builtinMetrics.has(name) ? { file: resolve(name + LONE), metrics: [name] } : undefined;
}

/**
 * A program that runs the file on Vertex AI, and warnings about what it leaves out. Its paths start
 * from the folder `from`. Without a dataset, it defines a function that takes one.
 */
export async function exportPython(
  request: EvaluationRequest,
  workspace: Workspace,
  scans: DatasetScans,
  from = workspace.root,
): Promise<{ code: string; warnings: Problem[] }> {
  const { judge: defaultJudge, ...settings } = workspace.settings;
  const unsaved = {
    ...workspace.unsaved,
    ...(request.file.endsWith(LONE) && { [request.file]: '' }),
  };
  const evaluation = await loadEvaluation(request, { ...workspace, settings, unsaved });
  const { dataset = '' } = evaluation;
  const profile = dataset ? await scans.complete(sourceOf(dataset, workspace)) : undefined;
  // Given no dataset at all, the checker makes no plans.
  const { plans, problems } = checkEvaluation({ ...evaluation, dataset }, profile);
  const errors = [...problems, ...(profile?.problems ?? [])].filter(isError);
  if (errors.length > 0) throw new ProblemError(errors);

  const spell = (path: string) => portablePath(from, path);
  const program = new Program(plans.some(({ metrics }) => metrics.some(needsPreview)));
  const file = profile && { profile, reading: await readingCode(program, dataset, spell(dataset)) };
  const frame = new Frame(program, file);
  const writer = new EvaluationWriter(program, frame, { defaultJudge, spell });
  for (const plan of plans) writer.write(plan);

  const warnings = distinctProblems(program.problems);
  const refusals = warnings.filter(isError);
  if (refusals.length > 0) throw new ProblemError(refusals);
  if (writer.results.length === 0) {
    const why = program.problems.map(({ message }) => ` ${message}`).join('');
    throw problemError('not-exported', `Vertex AI can run none of these metrics.${why}`, {
      file: request.file,
    });
  }

  const body = [frame.statements().join('\n'), ...writer.statements].filter(Boolean).join('\n\n');
  const main = file
    ? `if __name__ == "__main__":\n${indent(body)}`
    : `def evaluate(dataset):\n${indent(`"""Takes a pandas DataFrame."""\n${body}\nreturn ${writer.results.join(', ')}`)}`;
  return { code: program.text(main), warnings };
}
