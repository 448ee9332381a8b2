import { existsSync } from 'node:fs';
import { calibrate, observations } from '../core/calibration/calibrate.js';
import { compareJudges, counterpart, requireCounterpart } from '../core/calibration/compare.js';
import { examplesIn } from '../core/calibration/examples.js';
import { storedRows } from '../core/calibration/judged-rows.js';
import { vertexColumn } from '../core/calibration/labelled-rows.js';
import { LabelledRun, progressOf } from '../core/calibration/labelled-run.js';
import type { CalibrationSummary, Meeting, Subject } from '../core/calibration/types.js';
import { agreementLine } from '../core/calibration/wording.js';
import { findColumn } from '../core/dataset/names.js';
import { readCurrent } from '../core/files/project-files.js';
import { appendToKey } from '../core/files/write.js';
import { problemError } from '../core/problem.js';
import { inputLabel } from '../core/results/definitions.js';
import { groupTitle } from '../core/results/run-facts.js';
import { isJudged, readsGenerated } from '../core/run/plan.js';
import { agreement, type Label } from '../core/stats/agreement.js';
import { labelsPath } from '../core/store/labels.js';
import { Store } from '../core/store/store.js';
import type { EngineContext } from './context.js';

const MOST_PROBLEMS = 5;
/** The tab's metric, and those of a few files whose lenses are on view. */
const KEPT_RUNS = 4;

async function otherGroups(store: Store, { runs, metric }: LabelledRun) {
  const own = runs[0]!.manifest;
  const others = (await store.listRuns()).flatMap((run) => {
    const { group, plan, startedAt, finishedRows } = run;
    const isAlike = group !== own.group && plan.dataset === own.plan.dataset && finishedRows > 0;
    const other = isAlike && counterpart(metric, plan);
    return other ? { group, title: groupTitle(run), startedAt, judge: other.judge } : [];
  });
  return [...new Map(others.map((other) => [other.group, other])).values()];
}

export function calibrationService(context: EngineContext) {
  const kept = new Map<string, LabelledRun>();

  /** Where runs of several groups are on view, the first one's group is calibrated. */
  async function open(store: Store, { runIds, metric }: Subject): Promise<LabelledRun> {
    const key = JSON.stringify([store.folder, runIds, metric]);
    let run = kept.get(key);
    if (!run) {
      const runs = await Promise.all(runIds.map((id) => store.openRun(id)));
      const { group } = runs[0]!.manifest;
      run = new LabelledRun(
        runs.filter(({ manifest }) => manifest.group === group),
        metric,
      );
    }
    kept.delete(key);
    if (kept.set(key, run).size > KEPT_RUNS) kept.delete(kept.keys().next().value!);
    return run;
  }

  /** The metric file's examples leave the figures at once, before it is run again. */
  async function read(subject: Subject) {
    const workspace = await context.workspace(subject.root);
    const store = new Store(workspace);
    const run = await open(store, subject);
    const { file } = run.metric;
    const text = file && (await readCurrent(file, workspace).catch(() => undefined));
    const examples = examplesIn(text ?? '');
    return { store, run, text, examples, ...(await run.read(subject.column, examples)) };
  }

  return {
    async calibrationSummary(subject: Subject): Promise<CalibrationSummary> {
      const { store, run, rows, column, problems, examples } = await read(subject);
      const { metric } = run;
      const shown = Object.values(metric.inputs).map(inputLabel);
      const columns = readsGenerated(metric) ? [] : run.runs[0]!.manifest.columns;
      const known = examplesIn(metric.source ?? '');
      return {
        calibration: calibrate(metric, rows),
        progress: progressOf(rows),
        column,
        columns: columns.filter((name) => !shown.includes(name)),
        hasDefaultColumn: findColumn(vertexColumn(metric), columns) !== undefined,
        problems: problems.slice(0, MOST_PROBLEMS),
        problemCount: problems.length,
        hasNewExamples: examples.some((example) => !known.includes(example)),
        others: await otherGroups(store, run),
      };
    },

    async calibrationRows(subject: Subject, cell: Meeting | undefined, count: number) {
      const { run, rows } = await read(subject);
      return run.list(rows, cell, count);
    },

    async calibrationComparison(subject: Subject, group: string) {
      const { store, run, rows } = await read(subject);
      const manifests = (await store.listRuns()).filter((other) => other.group === group);
      if (!manifests[0]) throw problemError('unknown-run', 'That run has been deleted.');
      const { name } = requireCounterpart(run.metric, manifests[0].plan);
      const others = await Promise.all(manifests.map(({ id }) => store.openRun(id)));
      return compareJudges(run.metric, rows, storedRows(others, name));
    },

    async labellingTurn(subject: Subject, id: string | undefined, next: boolean) {
      const { run, rows } = await read(subject);
      return run.turn(rows, id, next);
    },

    /** Gives the row as it is now, and the next one to label. */
    async saveLabel(subject: Subject, id: string, label: Label | null) {
      const { run, rows: before, examples } = await read(subject);
      await run.label(before, id, label);
      const { rows } = await run.read(subject.column, examples);
      return { saved: await run.turn(rows, id, false), next: await run.turn(rows, id, true) };
    },

    /** The edits that add a row to the metric file's examples; none if it is there already. */
    async exampleEdits(subject: Subject, id: string) {
      const { run, rows, text } = await read(subject);
      const { file, name } = run.metric;
      if (!file || text === undefined) {
        throw problemError('no-metric-file', `${name} has no file to add an example to.`, { file });
      }
      const example = await run.example(rows, id);
      if (example === undefined) return { file, edits: [] };
      const edits = appendToKey(text, 'metric', 'few_shot_examples', example);
      if (edits.length > 0) return { file, edits };
      throw problemError('yaml-syntax', 'Mend the front matter, then add the example.', { file });
    },

    /** For the lens of a metric file. Undefined when its metric has no labels in these runs. */
    async agreementOf(file: string, root: string, runIds: string[], chosen: Map<string, string>) {
      const store = await context.store(root);
      const { plan, columns } = await store.findRun(runIds[0]!);
      const metric = plan.metrics.filter(isJudged).find((each) => each.file === file);
      if (!metric) return undefined;
      const column = chosen.get(metric.name);
      const hasColumn = findColumn(column ?? vertexColumn(metric), columns) !== undefined;
      // Most runs have no labels, and their rows are never read for this.
      if (!hasColumn && !existsSync(labelsPath(plan.dataset))) return undefined;
      const pairs = observations((await read({ root, runIds, metric: metric.name, column })).rows);
      return pairs.length > 0 ? agreementLine(agreement(pairs)) : undefined;
    },
  };
}
