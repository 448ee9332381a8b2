// A cloned repository must not read the user's other files, or send rows to a stranger's project.
import { parse } from 'node:path';
import type { Location, Problem } from '../problem.js';
import type { Workspace } from '../workspace.js';

/** On Windows, even looking at a network path signs in to its host. */
export const isOnAnotherHost = (path: string, { root }: Workspace): boolean =>
  path.startsWith('\\\\') && parse(path).root !== parse(root).root;

/** Nothing, once the user has agreed to the subject. */
export function consentProblems(
  subject: string,
  message: string,
  at: Partial<Location>,
  { consented }: Workspace,
): Problem[] {
  if (consented === true || consented?.includes(subject)) return [];
  return [{ code: 'needs-consent', severity: 'error', message, subject, ...at }];
}
