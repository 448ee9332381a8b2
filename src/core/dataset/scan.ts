import { setImmediate } from 'node:timers/promises';
import type { Problem, ProblemError } from '../problem.js';
import { Profiler } from './profile.js';
import { readRows } from './read.js';
import type { DatasetProfile, DatasetSource } from './types.js';

/** A small file is done by then, so its first profile is already the complete one. */
const FIRST_REPORT_MS = 25;
const REPORT_INTERVAL_MS = 500;

/** Profiles a dataset, reporting now and then. The last report is complete, unless aborted. */
export async function scanDataset(
  source: DatasetSource,
  report: (profile: DatasetProfile) => void,
  signal?: AbortSignal,
): Promise<void> {
  const profiler = new Profiler(source.path);
  let due: number | undefined;
  const reportIfDue = () => {
    due ??= performance.now() + FIRST_REPORT_MS;
    if (performance.now() < due) return;
    report(profiler.profile(false));
    due = performance.now() + REPORT_INTERVAL_MS;
  };
  const onProblem = (problem: Problem) => {
    profiler.addProblem(problem);
    reportIfDue();
  };

  let failure: Problem[] = [];
  try {
    for await (const batch of readRows(source, { signal, onProblem, onNotice: onProblem })) {
      profiler.add(batch);
      reportIfDue();
      await setImmediate();
    }
  } catch (error) {
    if (signal?.aborted) return;
    failure = (error as ProblemError).problems;
  }
  const profile = profiler.profile(true);
  report({ ...profile, problems: [...profile.problems, ...failure] });
}
