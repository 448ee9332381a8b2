import { Profiler } from '../dataset/profile.js';
import { readRows } from '../dataset/read.js';
import { selectRows } from '../dataset/select.js';
import type { DatasetProfile, DatasetSource, Row, RowSelection } from '../dataset/types.js';
import { checkEvaluation } from '../files/check.js';
import { loadEvaluation } from '../files/load.js';
import type { EvaluationRequest } from '../files/request.js';
import { destinationOf, requireSetUp } from '../models/destination.js';
import { isError, ProblemError, problemError, type Problem } from '../problem.js';
import { currentCommit } from '../store/git.js';
import { readSnapshot, snapshotPath, SnapshotWriter } from '../store/snapshot.js';
import { Store } from '../store/store.js';
import { sourceOf, type RunContext } from './context.js';
import { countWork } from './estimate.js';
import type { Plan } from './plan.js';
import { modelsOf } from './resources.js';

const MISSING_COLUMN = ['unknown-column', 'no-responses'];

export interface RunRequest extends EvaluationRequest {
  rows?: RowSelection;
  runName?: string;
  /** Asks again for replies that are stored, and replaces them. */
  noCache?: boolean;
  /** Only an estimate will follow, so no key is needed. */
  dryRun?: boolean;
}

/** Checked plans, and their rows frozen in the store: later edits to any file cannot affect them. */
export interface PreparedRun {
  request: RunRequest;
  context: RunContext;
  plans: Plan[];
  warnings: Problem[];
  fingerprint: string;
  gitCommit?: string;
  columns: string[];
  rowCount: number;
  rows(): AsyncGenerator<Row[]>;
}

async function profileRows(
  source: DatasetSource,
  signal: AbortSignal,
  selection?: RowSelection,
  onRows?: (rows: Row[]) => void,
): Promise<DatasetProfile> {
  const profiler = new Profiler(source.path);
  const problems: Problem[] = [];
  const onNotice = (notice: Problem) => void problems.push(notice);
  for await (const rows of selectRows(readRows(source, { signal, onNotice }), selection)) {
    profiler.add(rows);
    onRows?.(rows);
  }
  return { ...profiler.profile(true), problems };
}

/** A missing key or address is said before a run starts, unless the cache makes it needless. */
async function requireModels(prepared: PreparedRun): Promise<void> {
  const { transport } = prepared.context;
  for (const model of modelsOf(prepared.plans)) {
    try {
      requireSetUp(destinationOf(model, transport.env), transport);
    } catch (error) {
      const work = await countWork(prepared);
      if (work.byModel.has(model)) throw error;
    }
  }
}

/** Reads and checks everything that a run needs. It makes no model call. */
export async function prepareRun(request: RunRequest, context: RunContext): Promise<PreparedRun> {
  const { workspace, signal } = context;
  // Git answers while the files are read.
  const commit = currentCommit(workspace.root);
  const evaluation = await loadEvaluation(request, workspace);
  const check = (profile?: DatasetProfile) =>
    checkEvaluation(evaluation, profile, { forRun: true });
  if (evaluation.dataset === undefined) throw new ProblemError(check().problems);

  const source = sourceOf(evaluation.dataset, workspace);
  const store = new Store(workspace);
  await store.create();
  const snapshot = new SnapshotWriter(store.rowsFolder);
  try {
    const profile = await profileRows(source, signal, request.rows, (rows) => snapshot.add(rows));
    if (profile.rowCount === 0) {
      const message = request.rows ? 'None of the rows is selected.' : 'The dataset has no rows.';
      throw problemError('no-rows', message, { file: source.path });
    }
    let { plans, problems } = check(profile);
    // A column that the chosen rows lack may be in the others.
    if (request.rows && problems.some(({ code }) => MISSING_COLUMN.includes(code))) {
      ({ plans, problems } = check(await profileRows(source, signal)));
    }
    if (problems.some(isError)) throw new ProblemError(problems);

    const fingerprint = await snapshot.keep();
    const { rowCount } = profile;
    const prepared: PreparedRun = {
      request,
      context,
      plans,
      warnings: [...profile.problems, ...problems].filter(({ severity }) => severity === 'warning'),
      fingerprint,
      gitCommit: await commit,
      columns: profile.columns.map(({ name }) => name),
      rowCount,
      rows: () => readSnapshot(snapshotPath(store.rowsFolder, fingerprint), rowCount),
    };
    if (modelsOf(plans).length > 0 && (await store.isTracked())) {
      const message = 'Git tracks this store, so its cached replies are not trusted or reused.';
      const advice = 'Remove it from git with `git rm -r --cached`.';
      const warning = {
        code: 'tracked-store',
        file: store.folder,
        message: `${message} ${advice}`,
      };
      prepared.warnings.push({ ...warning, severity: 'warning' });
    }
    if (!request.dryRun) await requireModels(prepared);
    return prepared;
  } finally {
    await snapshot.close();
  }
}
