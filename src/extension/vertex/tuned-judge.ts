import { commands, env, Uri, window } from 'vscode';
import { problemError } from '../../core/problem.js';
import { counted } from '../../core/report/format.js';
import type { TuningJob } from '../../core/vertex/jobs.js';
import { applyEdits } from '../apply-edits.js';
import { chooseLabelColumn } from '../calibration/label-columns.js';
import { withoutLinks } from '../problems.js';
import { runEvaluation } from '../run/runner.js';
import type { Services } from '../services.js';

const CHECK = 'Check on Held-Out Labels';
const USE = 'Use as Judge';
const COPY = 'Copy Name';

async function check(services: Services, root: string, job: TuningJob): Promise<void> {
  const { request, judge, heldOut, metric, labelColumn } = job;
  if (labelColumn) await chooseLabelColumn(services.context, root, metric, labelColumn);
  const ranges = heldOut.map((line): [number, number] => [line, line]);
  const runs = await runEvaluation(services, {
    ...request,
    judge,
    rows: { kind: 'lines', ranges },
  });
  const ids = runs.map(({ id }) => id);
  await commands.executeCommand('evalpad.showResults', root, ids, { tab: 'calibrate' });
}

async function use({ engine }: Services, file: string, judge: string): Promise<void> {
  const edits = await engine.judgeEdits(file, judge);
  await window.showTextDocument(Uri.file(file));
  if (edits.length > 0) return applyEdits(file, edits);
  throw problemError('edit-refused', `Mend the front matter, then write: judge: ${judge}`, {
    file,
  });
}

/** The offer comes again after the check, which is what it should be decided on. */
export async function offerJudge(services: Services, root: string, job: TuningJob): Promise<void> {
  const { metric, metricFile, heldOut, judge = '' } = job;
  const adopt = metricFile ? USE : COPY;
  const ready = `The judge tuned for ${metric} is ready, and has ${counted(heldOut.length, 'label')} held out from it.`;
  let answer = await window.showInformationMessage(withoutLinks(ready), CHECK, adopt);
  if (answer === CHECK) {
    await check(services, root, job);
    answer = await window.showInformationMessage(
      withoutLinks(`Make the tuned judge the judge of ${metric}?`),
      adopt,
    );
  }
  if (answer === COPY) await env.clipboard.writeText(judge);
  if (answer === USE) await use(services, metricFile!, judge);
}
