import { isAbsolute } from 'node:path';
import { window } from 'vscode';
import { isError, ProblemError, type Problem } from '../../core/problem.js';
import type { RunRequest } from '../../core/run/prepare.js';
import { asksForColumn } from '../../engine/questions.js';
import { answered } from '../answered.js';
import { pickDataset } from '../datasets/pick-dataset.js';
import { selectJudge } from '../models/models.js';
import { askForAddress, askForKey, askForProject } from '../models/providers.js';
import type { Services } from '../services.js';
import { rememberedRequest } from './answers.js';
import { askForColumn } from './ask-column.js';
import { askForMetrics } from './ask-metrics.js';

export async function askForConsent({ workspaces }: Services, subject: string): Promise<void> {
  const [question, detail] = isAbsolute(subject)
    ? ['read a dataset from outside this project', 'Its rows may be sent to a model.']
    : ["call another Google Cloud project's endpoint", 'Your rows will be sent to it.'];
  const options = { modal: true, detail: `${subject}\n\n${detail}` };
  await answered(window.showWarningMessage(`Allow this file to ${question}?`, options, 'Allow'));
  await workspaces.consent(subject);
}

/** The question that mends the first of the problems, provided that questions can mend them all. */
function questionFor(services: Services, request: RunRequest, problems: Problem[]) {
  const ask = (problem: Problem): (() => Promise<unknown>) | undefined => {
    const { code, subject = '' } = problem;
    if (asksForColumn(problem, request.file)) return () => askForColumn(services, request, problem);
    return new Map<string, () => Promise<unknown>>([
      ['no-dataset', async () => services.selection.set(await pickDataset(services))],
      ['no-metrics', () => askForMetrics(services, request)],
      ['no-judge', () => selectJudge(services)],
      ['needs-consent', () => askForConsent(services, subject)],
      ['missing-key', () => askForKey(services.context.secrets, subject)],
      ['missing-address', () => askForAddress(subject)],
      ['missing-project', askForProject],
    ]).get(code);
  };
  const errors = problems.filter(isError);
  const unanswerable = errors.filter((problem) => !ask(problem));
  if (unanswerable.length > 0) throw new ProblemError(unanswerable);
  // What is evaluated is settled before who judges it.
  const first = errors.find(({ code }) => code !== 'no-judge') ?? errors[0];
  return first && ask(first);
}

/**
 * Makes the attempt until it works. When it throws problems that the user can answer (a dataset,
 * metrics, a column, a judge, a key or consent is missing), it asks, remembers and tries again.
 * Dismissing a question throws a CancellationError.
 */
export async function askUntilReady<Result>(
  services: Services,
  start: string | RunRequest,
  attempt: (request: RunRequest) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const request = await rememberedRequest(services, start);
    try {
      return await attempt(request);
    } catch (error) {
      const question =
        error instanceof ProblemError && questionFor(services, request, error.problems);
      if (!question) throw error;
      await question();
    }
  }
}
