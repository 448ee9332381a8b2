import type { DatasetProfile } from '../../dataset/types.js';
import { parseModel } from '../../models/names.js';
import type { Location, Problem } from '../../problem.js';
import { errorAt, isConsented, type Evaluation } from '../evaluation.js';

export interface CheckContext {
  evaluation: Evaluation;
  profile?: DatasetProfile;
  /** Also report what only stops a run: no judge, no metrics, no trust. */
  forRun: boolean;
  problems: Problem[];
}

/** `inFile` is where a file names the model; one from a flag or a setting is the user's own choice. */
export function checkModel(
  name: string,
  inFile: Location | undefined,
  at: Location,
  context: CheckContext,
): void {
  const { workspace } = context.evaluation;
  const parsed = parseModel(name);
  if (!parsed) {
    const message = `"${name}" is not a model's name. Write provider/model, such as ollama/qwen3.`;
    return void context.problems.push(errorAt(inFile ?? at, 'bad-model', message));
  }
  const project =
    parsed.provider === 'vertex' && /(?:^|\/)projects\/([^/]+)/.exec(parsed.model)?.[1];
  if (
    inFile &&
    project &&
    project !== workspace.settings.googleProject &&
    !isConsented(workspace, name)
  ) {
    const message = `Sending rows to the Google Cloud project "${project}" needs your consent.`;
    const severity = context.forRun ? 'error' : 'warning';
    context.problems.push(errorAt(inFile, 'needs-consent', message, { subject: name, severity }));
  }
  requireTrust(at, 'call a model', context);
}

export function requireTrust(at: Location, action: string, context: CheckContext): void {
  if (!context.forRun || context.evaluation.workspace.trusted) return;
  context.problems.push(errorAt(at, 'untrusted', `Trust this workspace to ${action}.`));
}
