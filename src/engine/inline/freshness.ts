import { checkEvaluation } from '../../core/files/check.js';
import { fileKind } from '../../core/files/kinds.js';
import { loadEvaluation } from '../../core/files/load.js';
import { readCurrent } from '../../core/files/project-files.js';
import { Source } from '../../core/files/source.js';
import { isJudged, type Candidate, type Metric, type Plan } from '../../core/run/plan.js';
import type { Workspace } from '../../core/workspace.js';

/** Saving may change line endings and add a last one, which changes no score. */
const normalised = (text: string) => new Source('', text).text.trimEnd();

async function wasEdited({ file, source }: Partial<Metric | Candidate>, workspace: Workspace) {
  if (!file || source === undefined) return false;
  return normalised(await readCurrent(file, workspace).catch(() => '')) !== normalised(source);
}

/** What an entry in a list of metrics can set, and no flag or answer can. */
const entryOf = (metric: Metric) =>
  JSON.stringify([
    [metric.pass, metric.scale, metric.best],
    metric.kind === 'computed' && [metric.metric, metric.options],
    isJudged(metric) && [metric.systemInstruction, metric.generationConfig],
  ]);

async function listedNow({ file, dataset }: Plan, workspace: Workspace): Promise<Metric[]> {
  if (fileKind(file) !== 'eval') return [];
  const evaluation = await loadEvaluation({ file, dataset }, workspace);
  const { parts } = checkEvaluation(evaluation, undefined);
  return parts.flatMap(({ value }) => ('best' in value ? value : []));
}

/** For each metric of a stored plan, whether it, or what wrote the responses, has changed since. */
export async function changedMetrics(plan: Plan, workspace: Workspace): Promise<boolean[]> {
  const listed = await listedNow(plan, workspace);
  const hasNewResponses =
    (await wasEdited(plan.candidate ?? {}, workspace)) ||
    (await wasEdited(plan.baseline ?? {}, workspace));
  return Promise.all(
    plan.metrics.map(async (metric) => {
      const now = listed.find(({ name }) => name === metric.name) ?? metric;
      return hasNewResponses || entryOf(now) !== entryOf(metric) || wasEdited(metric, workspace);
    }),
  );
}
