import type { DatasetScans } from '../dataset/scans.js';
import type { Row } from '../dataset/types.js';
import type { EvaluationRequest } from '../files/request.js';
import { errorProblem, isError, ProblemError, type Problem } from '../problem.js';
import { counted } from '../report/format.js';
import type { Workspace } from '../workspace.js';
import { checkFile } from './check-file.js';
import type { RunContext } from './context.js';
import { evaluateOnce } from './evaluator.js';
import type { RowResult } from './outcome.js';
import type { Plan } from './plan.js';
import { rowRequests, type RowRequest } from './requests.js';

export interface PlannedRow {
  plan: Plan;
  requests: RowRequest[];
  result?: RowResult;
}

export interface Preview {
  problems: Problem[];
  dataset?: string;
  /** So far, until `complete`. */
  rowCount: number;
  complete: boolean;
  row?: Row;
  /** One for each candidate. Empty when there is an error. */
  plans: PlannedRow[];
}

async function planRow(
  request: EvaluationRequest,
  rowIndex: number,
  workspace: Workspace,
  scans: DatasetScans,
  forRun: boolean,
): Promise<Preview> {
  const checked = await checkFile(request, workspace, (it) => scans.current(it), forRun);
  const { source, profile, problems } = checked;
  const dataset = source?.path;
  const { rowCount = 0, complete = true } = profile ?? {};
  const preview: Preview = { problems, dataset, rowCount, complete, plans: [] };
  if (!source || problems.some(isError)) return preview;

  const row = await scans.row(source, rowIndex);
  if (row) {
    const plans = checked.plans.map((plan) => ({ plan, requests: rowRequests(plan, row) }));
    return { ...preview, row, plans };
  }
  const rows = counted((await scans.complete(source)).rowCount, 'row');
  const message = `There is no row ${rowIndex + 1}: the dataset has ${rows}.`;
  problems.push(errorProblem('no-such-row', message, { file: dataset }));
  return preview;
}

/** What a run would send for one row (from 0). It makes no call and never throws on bad input. */
export function previewRow(
  request: EvaluationRequest,
  rowIndex: number,
  workspace: Workspace,
  scans: DatasetScans,
): Promise<Preview> {
  return planRow(request, rowIndex, workspace, scans, false);
}

/** Evaluates one row. Its replies are cached as in any run, but no run is stored. */
export async function tryRow(
  request: EvaluationRequest,
  rowIndex: number,
  context: RunContext,
  scans: DatasetScans,
): Promise<Preview> {
  const preview = await planRow(request, rowIndex, context.workspace, scans, true);
  const { row, problems } = preview;
  if (!row) throw new ProblemError(problems);
  const plans = preview.plans.map(({ plan }) => plan);
  const results = await evaluateOnce(plans, row, 0, context, { fresh: false });
  const evaluated = plans.map((plan, i) => {
    return { plan, result: results[i], requests: rowRequests(plan, row, results[i]) };
  });
  return { ...preview, plans: evaluated };
}
