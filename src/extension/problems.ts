import { CancellationError, commands, Uri, window, workspace, type LogOutputChannel } from 'vscode';
import {
  errorProblem,
  formatProblem,
  isError,
  messageOf,
  ProblemError,
  type Location,
  type Problem,
} from '../core/problem.js';
import { editorRange } from './ranges.js';

const SET_KEY = { title: 'Set API Key', command: 'evalpad.setApiKey' };
const SELECT_JUDGE = { title: 'Select Judge', command: 'evalpad.selectJudge' };

/** By a problem's code. The command is given the problem's subject. */
const REMEDIES = new Map([
  ['bad-key', SET_KEY],
  ['missing-key', SET_KEY],
  ['unknown-model', SELECT_JUDGE],
  ['no-judge', SELECT_JUDGE],
  ['no-dataset', { title: 'Select Dataset', command: 'evalpad.selectDataset' }],
  ['untrusted', { title: 'Manage Workspace Trust', command: 'workbench.trust.manage' }],
]);

/** Notifications turn `[text](command:…)` into a link, and messages quote the user's files. */
export const withoutLinks = (text: string): string => text.replaceAll('](', ']\u200b(');

/** Opens a file, of any size or kind, at a place in it. */
export async function revealLocation({ file, range }: Location): Promise<void> {
  const selection = range && editorRange(range);
  await commands.executeCommand('vscode.open', Uri.file(file), { selection });
}

async function notify(problems: Problem[], log: LogOutputChannel): Promise<void> {
  const first = problems.find(isError) ?? problems[0];
  if (!first) return;
  const others = problems.length > 1 ? ` (and ${problems.length - 1} more)` : '';
  const text = formatProblem({ ...first, severity: 'error' }, (path) =>
    workspace.asRelativePath(path),
  );
  const { code, subject, file, range } = first;
  const remedy = REMEDIES.get(code);
  const actions = [
    ...(remedy
      ? [{ title: remedy.title, run: () => commands.executeCommand(remedy.command, subject) }]
      : []),
    ...(file ? [{ title: 'Go to Problem', run: () => revealLocation({ file, range }) }] : []),
    ...(others || (!file && !remedy) ? [{ title: 'Show Log', run: () => log.show() }] : []),
  ];
  const show = isError(first) ? window.showErrorMessage : window.showWarningMessage;
  const chosen = await show(withoutLinks(text + others), ...actions);
  void chosen?.run();
}

/** Tells the user of problems, or of anything thrown, in one notification. A cancel is silent. */
export function showProblems(failure: unknown, log: LogOutputChannel): void {
  if (failure instanceof CancellationError) return;
  if (failure instanceof Error && failure.name === 'AbortError') return;
  const known = failure instanceof ProblemError ? failure.problems : failure;
  if (Array.isArray(known)) {
    for (const problem of known as Problem[]) log.warn(formatProblem(problem));
    void notify(known as Problem[], log);
  } else {
    log.error(failure instanceof Error ? failure : messageOf(failure));
    void notify([errorProblem('unexpected', messageOf(failure))], log);
  }
}
