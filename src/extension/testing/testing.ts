import {
  Disposable,
  TestRunProfileKind,
  tests,
  workspace,
  type CancellationToken,
  type TestRunRequest,
} from 'vscode';
import { findProjectFiles } from '../datasets/dataset-files.js';
import type { Services } from '../services.js';
import { EVAL_GLOB, EvalTests } from './eval-tests.js';
import { runEvalTest } from './test-run.js';

function startTesting(services: Services): Disposable {
  const controller = tests.createTestController('evalpad', 'Evalpad');
  const evalTests = new EvalTests(controller, services);
  controller.refreshHandler = () => evalTests.discover();
  controller.resolveHandler = (file) =>
    file ? evalTests.readThresholds(file) : evalTests.discover();

  async function run(request: TestRunRequest, token: CancellationToken): Promise<void> {
    const testRun = controller.createTestRun(request);
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    try {
      if (!request.include) await evalTests.discover();
      const asked = request.include ?? [...controller.items].map(([, test]) => test);
      // A threshold can only be checked by running its whole file.
      const files = [...new Set(asked.map((test) => test.parent ?? test))].filter(
        (file) => !request.exclude?.includes(file),
      );
      for (const file of files) testRun.enqueued(file);
      for (const file of files) {
        if (token.isCancellationRequested) break;
        await evalTests.readThresholds(file);
        await runEvalTest(services, testRun, file, cancel.signal);
      }
    } finally {
      testRun.end();
    }
  }

  controller.createRunProfile('Run Evaluation', TestRunProfileKind.Run, run, true);
  return Disposable.from(controller, evalTests);
}

/** The editor shows its Testing view to any window with a controller, so one waits for an eval file. */
export function registerTesting(services: Services): Disposable {
  let started: Disposable | undefined;
  const look = async () => {
    if (!started && (await findProjectFiles(EVAL_GLOB)).length > 0)
      started ??= startTesting(services);
  };
  const watcher = workspace.createFileSystemWatcher(EVAL_GLOB, false, true, true);
  watcher.onDidCreate(look);
  void look();
  return Disposable.from(watcher, workspace.onDidChangeWorkspaceFolders(look), {
    dispose: () => void started?.dispose(),
  });
}
