import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { childFlags } from '../child-flags.js';
import { problemError, type Problem } from '../problem.js';
import { readFailure } from '../text-file.js';
import { Profiler } from './profile.js';
import { readRows } from './read.js';
import type { DatasetProfile, DatasetSource } from './types.js';

/** A small file is done by then, so its first profile is already the complete one. */
const FIRST_REPORT_MS = 25;
const REPORT_INTERVAL_MS = 500;
const MAX_BROKEN_ROWS = 100;

type Report = (profile: DatasetProfile) => void;

/** Profiles a dataset, reporting now and then. The last report is complete, unless aborted. */
export async function scanDataset(
  source: DatasetSource,
  report: Report,
  signal?: AbortSignal,
): Promise<void> {
  const profiler = new Profiler(source.path);
  const problems: Problem[] = [];
  const publish = (complete: boolean) => {
    const profile = profiler.profile(complete);
    report({ ...profile, problems: [...problems, ...profile.problems] });
  };
  let brokenRows = 0;
  const onProblem = (problem: Problem) => {
    if (++brokenRows > MAX_BROKEN_ROWS) {
      const message = `Reading stopped here, after ${MAX_BROKEN_ROWS} broken rows.`;
      throw problemError('too-many-problems', message, { file: source.path, range: problem.range });
    }
    problems.push(problem);
  };
  const onNotice = (problem: Problem) => problems.push(problem);

  let due: number | undefined;
  try {
    for await (const batch of readRows(source, { signal, onProblem, onNotice })) {
      profiler.add(batch);
      due ??= performance.now() + FIRST_REPORT_MS;
      if (performance.now() >= due) {
        publish(false);
        due = performance.now() + REPORT_INTERVAL_MS;
      }
      await setImmediate();
    }
  } catch (error) {
    if (signal?.aborted) return;
    problems.push(...readFailure(source.path, error).problems);
  }
  publish(true);
}

/** The same in a process of its own, for formats whose readers unpack much in one step. */
export async function scanApart(
  { path }: DatasetSource,
  report: Report,
  signal: AbortSignal,
): Promise<void> {
  const { fork } = await import('node:child_process');
  const program = fileURLToPath(new URL('./scan.worker.js', import.meta.url));
  const child = fork(program, [path], { execArgv: childFlags(), signal, stdio: 'ignore' });
  let isComplete = false;
  const fail = (cause: unknown) => {
    if (isComplete || signal.aborted) return;
    isComplete = true;
    report({ ...new Profiler(path).profile(true), problems: readFailure(path, cause).problems });
  };
  child.on('message', (profile: DatasetProfile) => {
    isComplete = profile.complete;
    report(profile);
  });
  child.on('error', fail);
  child.on('disconnect', () => fail('the reader stopped, perhaps for lack of memory.'));
}
