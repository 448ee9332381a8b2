import { Uri, window } from 'vscode';

/**
 * The file that a command was invoked on, or else the one in the active tab. The tab is asked
 * because a big or binary file has no text editor.
 */
export function targetFile(argument?: unknown): string | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input as { uri?: unknown } | undefined;
  const uri =
    argument instanceof Uri ? argument : (input?.uri ?? window.activeTextEditor?.document.uri);
  return uri instanceof Uri && uri.scheme === 'file' ? uri.fsPath : undefined;
}
