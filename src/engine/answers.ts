// What the user was asked before a run, put back into later requests so that they are asked once.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { withFields } from '../core/dataset/names.js';
import type { DatasetScans } from '../core/dataset/scans.js';
import type { Column } from '../core/dataset/types.js';
import { checkEvaluation } from '../core/files/check.js';
import { loadEvaluation } from '../core/files/load.js';
import type { EvaluationRequest } from '../core/files/request.js';
import { sourceOf } from '../core/run/context.js';
import type { Workspace } from '../core/workspace.js';
import { asksForColumn, mapsInFile, type Answers } from './questions.js';

export interface ColumnChoice {
  /** A column, or an `a.b` path into one. */
  name: string;
  example?: string;
}

export const columnChoices = (columns: Column[]): ColumnChoice[] =>
  withFields(columns).map(({ name, examples }) => ({ name, example: examples[0] }));

/**
 * An answer is used only while its question still arises and it still makes sense, so a column
 * that has since been added, mapped in a file or renamed never meets an outdated one.
 */
export async function withAnswers<Request extends EvaluationRequest>(
  start: Request,
  answers: Record<string, Answers>,
  workspace: Workspace,
  scans: DatasetScans,
): Promise<Request> {
  for (let request = start; ;) {
    const evaluation = await loadEvaluation(request, workspace);
    const { dataset } = evaluation;
    const { columns = [], model } = (dataset && answers[dataset]) || {};
    const needsProfile = dataset && (columns.length > 0 || model);
    const profile = needsProfile ? await scans.current(sourceOf(dataset, workspace)) : undefined;
    const { problems } = checkEvaluation(evaluation, profile, { forRun: true });
    const present = new Set(columnChoices(profile?.columns ?? []).map(({ name }) => name));

    const before = request;
    for (const problem of problems) {
      const { code, subject = '' } = problem;
      if (code === 'no-metrics' && !request.metrics) {
        const metrics = answers[request.file]?.metrics?.filter(
          (it) => !isAbsolute(it) || existsSync(it),
        );
        if (metrics?.length) request = { ...request, metrics };
      }
      if (!asksForColumn(problem, request.file)) continue;
      const column = mapsInFile(problem, request.file) ? undefined : new Map(columns).get(subject);
      if (column && present.has(column) && !Object.hasOwn(request.mapping ?? {}, subject)) {
        request = { ...request, mapping: { ...request.mapping, [subject]: column } };
      } else if (code === 'no-responses' && model && !request.model) {
        request = { ...request, model };
      }
    }
    if (request === before) return request;
  }
}
