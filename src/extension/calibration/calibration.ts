import { commands, type Disposable } from 'vscode';
import { fileKind } from '../../core/files/kinds.js';
import { problemError } from '../../core/problem.js';
import { isJudged } from '../../core/run/plan.js';
import type { RunRequest } from '../../core/run/prepare.js';
import { isRequest, targetFile } from '../active-file.js';
import { runEvaluation } from '../run/runner.js';
import type { Services } from '../services.js';
import { chooseLabelColumn } from './label-columns.js';

/** A request, and the column that holds the labels of its judges. */
type CalibrateRequest = RunRequest & { column?: string };

function requestOf(argument: unknown): CalibrateRequest {
  if (isRequest(argument)) return argument;
  const file = targetFile(argument);
  if (file && fileKind(file)) return { file };
  throw problemError('no-file', 'Open a metric or eval file to calibrate its judge.');
}

/** Runs a file and opens its Calibrate tab, so that no verdict is seen before labelling. */
export function registerCalibration(services: Services): Disposable {
  return services.command('evalpad.calibrate', async (argument?: unknown) => {
    const { column, ...request } = requestOf(argument);
    const runs = await runEvaluation(services, request, { showResults: false });
    const judges = runs[0]?.plan.metrics.filter(isJudged) ?? [];
    if (judges.length === 0) {
      throw problemError('no-judge-metric', 'There is no judge metric to calibrate.');
    }
    const { root } = services.workspaces.of(request.file);
    for (const { name } of judges) {
      if (column) await chooseLabelColumn(services.context, root, name, column);
    }
    const ids = runs.map(({ id }) => id);
    await commands.executeCommand('evalpad.showResults', root, ids, {
      tab: 'calibrate',
      focus: true,
    });
  });
}
