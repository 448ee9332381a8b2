import { Uri, window } from 'vscode';
import type { RunRequest } from '../core/run/prepare.js';

/** The file of a command's argument: a URI from a menu, or an item of a view that has one. */
export function givenFile(argument: unknown): string | undefined {
  const uri = argument instanceof Uri ? argument : (argument as { uri?: unknown } | undefined)?.uri;
  return uri instanceof Uri && uri.scheme === 'file' ? uri.fsPath : undefined;
}

/**
 * The file that a command was invoked on, or else the one in the active tab. The tab is asked
 * because a big or binary file has no text editor.
 */
export const targetFile = (argument?: unknown): string | undefined =>
  givenFile(argument) ??
  givenFile(window.tabGroups.activeTabGroup.activeTab?.input) ??
  givenFile(window.activeTextEditor?.document);

/** A command may be given a whole request in place of a file. */
export const isRequest = (argument: unknown): argument is RunRequest =>
  typeof (argument as Partial<RunRequest> | undefined)?.file === 'string';
