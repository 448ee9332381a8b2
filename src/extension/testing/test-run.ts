import { CancellationError, Location, TestMessage, Uri, type TestItem, type TestRun } from 'vscode';
import { isError, messageOf, ProblemError, type Problem } from '../../core/problem.js';
import { runTitle, thresholdLine } from '../../core/report/format.js';
import { inert, runText } from '../../core/report/terminal-text.js';
import { checkThresholds, verdictOf } from '../../core/run/thresholds.js';
import type { RunManifest } from '../../core/store/manifest.js';
import { editorRange } from '../ranges.js';
import { runEvaluation } from '../run/runner.js';
import type { Services } from '../services.js';

function messageAt(test: TestItem, text: string, problem?: Problem): TestMessage {
  const { file = test.uri!.fsPath, range } = problem ?? {};
  const position = range ? editorRange(range).start : test.range!;
  return Object.assign(new TestMessage(text), { location: new Location(Uri.file(file), position) });
}

function reportThresholds(testRun: TestRun, file: TestItem, runs: RunManifest[]): void {
  for (const [key, test] of file.children) {
    const misses = runs.flatMap((run) =>
      checkThresholds(run)
        .filter((result) => result.key === key && result.verdict !== 'met')
        .map((result) => messageAt(test, `${runTitle(run)}: ${thresholdLine(result)}`)),
    );
    if (misses.length > 0) testRun.failed(test, misses);
    else testRun.passed(test);
  }
}

/** Runs an eval file as the command would in CI: it passes exactly when that would exit with 0. */
export async function runEvalTest(
  services: Services,
  testRun: TestRun,
  file: TestItem,
  signal: AbortSignal,
): Promise<void> {
  const started = Date.now();
  testRun.started(file);
  try {
    const runs = await runEvaluation(services, file.id, { signal, showResults: false });
    const verdict = verdictOf(runs);
    if (verdict === 'cancelled') throw new CancellationError();
    if (verdict === 'stopped') throw new ProblemError(runs.flatMap((run) => run.problems ?? []));

    const output = inert(`${runs.map(runText).join('\n\n')}\n\n`);
    testRun.appendOutput(output.replaceAll('\n', '\r\n'), undefined, file);
    reportThresholds(testRun, file, runs);
    const duration = Date.now() - started;
    if (verdict === 'passed') return testRun.passed(file, duration);
    const cause =
      verdict === 'missed' ? 'A threshold was missed.' : 'Some rows lack a score or a verdict.';
    testRun.failed(file, messageAt(file, `${cause} The Runs view has the rows.`), duration);
  } catch (error) {
    if (signal.aborted || error instanceof CancellationError) return testRun.skipped(file);
    const problems = error instanceof ProblemError ? error.problems.filter(isError) : [];
    const messages = problems.map((problem) => messageAt(file, problem.message, problem));
    testRun.errored(file, messages.length > 0 ? messages : messageAt(file, messageOf(error)));
  }
}
