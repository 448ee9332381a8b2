import { commands } from 'vscode';

/** Sets `evalpad.KEY` for the `when` clauses of package.json. */
export function setContext(key: string, value: unknown): void {
  void commands.executeCommand('setContext', `evalpad.${key}`, value);
}
