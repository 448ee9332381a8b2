import { commands, env, Uri, window } from 'vscode';
import { problemError } from '../../core/problem.js';
import { counted } from '../../core/report/format.js';
import type { TuningJob } from '../../core/vertex/jobs.js';
import { applyEdits } from '../apply-edits.js';
import { withoutLinks } from '../problems.js';
import type { Services } from '../services.js';

const CHECK = 'Check on Held-Out Labels';
const USE = 'Use as Judge';
const COPY = 'Copy Name';

async function check({ request, judge, heldOut, labelColumn: column }: TuningJob): Promise<void> {
  const rows = { kind: 'indexes', indexes: heldOut };
  await commands.executeCommand('evalpad.calibrate', { ...request, judge, rows, column });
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
export async function offerJudge(services: Services, job: TuningJob): Promise<void> {
  const { metric, metricFile, heldOut, judge = '' } = job;
  const adopt = metricFile ? USE : COPY;
  const ready = `The judge tuned for ${metric} is ready, and has ${counted(heldOut.length, 'label')} held out from it.`;
  let answer = await window.showInformationMessage(withoutLinks(ready), CHECK, adopt);
  if (answer === CHECK) {
    await check(job);
    answer = await window.showInformationMessage(
      withoutLinks(`Make the tuned judge the judge of ${metric}?`),
      adopt,
    );
  }
  if (answer === COPY) await env.clipboard.writeText(judge);
  if (answer === USE) await use(services, metricFile!, judge);
}
