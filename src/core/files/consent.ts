// A cloned repository must not read the user's other files, or send rows to a stranger's project.
import { isAbsolute, relative, sep } from 'node:path';
import type { Location, Problem } from '../problem.js';
import type { Workspace } from '../workspace.js';

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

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
