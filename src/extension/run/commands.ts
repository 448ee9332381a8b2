import { Disposable, window } from 'vscode';
import { isDatasetPath } from '../../core/dataset/kinds.js';
import { fileKind } from '../../core/files/kinds.js';
import type { RunRequest } from '../../core/run/prepare.js';
import { givenFile, isRequest, targetFile } from '../active-file.js';
import { mayBeDataset } from '../datasets/dataset-files.js';
import { pickDataset } from '../datasets/pick-dataset.js';
import { repeatFromPython } from '../python/lenses.js';
import type { Services } from '../services.js';
import { forgetAnswers, remember } from './answers.js';
import { askForMetrics } from './ask-metrics.js';
import { pickRows, selectedLines } from './rows.js';
import { cancelRuns, runEvaluation } from './runner.js';
import { saveAsEvalFile } from './save-eval-file.js';

/** With the focus in the results or a walkthrough, the file meant is the one in view beside it. */
async function fileToRun(services: Services, argument: unknown): Promise<string> {
  const given = targetFile(argument);
  if (given && fileKind(given)) return given;
  const showing = (isWanted: (path: string) => unknown) =>
    window.visibleTextEditors.find(({ document }) => isWanted(givenFile(document) ?? ''));
  const editor = showing((path) => fileKind(path) && !isDatasetPath(path)) ?? showing(mayBeDataset);
  if (!editor) return services.selection.path ?? pickDataset(services);
  // The results open beside the focus, and must not cover the file.
  await window.showTextDocument(editor.document, editor.viewColumn);
  return editor.document.uri.fsPath;
}

export function registerRun(services: Services): Disposable {
  async function run(file: string, rows?: RunRequest['rows']) {
    // Last time's metrics come ticked, so running again is one key and changing them is no search.
    if (isDatasetPath(file)) await askForMetrics(services, { file });
    return runEvaluation(services, { file, rows });
  }

  /** A request is run as it stands. Its metrics are kept as an answer, so the user can change them. */
  async function runRequest({ metrics, ...request }: RunRequest) {
    if (!metrics || !isDatasetPath(request.file)) {
      return (
        repeatFromPython(services, request) ?? runEvaluation(services, { ...request, metrics })
      );
    }
    await remember(services, request.file, { metrics });
    return runEvaluation(services, request);
  }

  return Disposable.from(
    services.command('evalpad.run', async (argument?: unknown) =>
      isRequest(argument) ? runRequest(argument) : run(await fileToRun(services, argument)),
    ),
    services.command('evalpad.runOnRows', async (argument?: unknown) => {
      const file = await fileToRun(services, argument);
      return run(file, await pickRows(await services.engine.datasetOf({ file })));
    }),
    services.command('evalpad.runOnSelectedLines', async (argument?: unknown) => {
      const file = await fileToRun(services, argument);
      return run(file, selectedLines(file) ?? (await pickRows(file)));
    }),
    services.command('evalpad.cancelRun', (id?: unknown) =>
      cancelRuns(typeof id === 'string' ? id : undefined),
    ),
    services.command('evalpad.saveAsEvalFile', async (argument?: unknown) => {
      const file = await fileToRun(services, argument);
      await saveAsEvalFile(services, isDatasetPath(file) ? file : await pickDataset(services));
    }),
    services.command('evalpad.forgetAnswers', async () => {
      await forgetAnswers(services);
      window.setStatusBarMessage('The next run will ask for its metrics and columns again.', 4000);
    }),
  );
}
