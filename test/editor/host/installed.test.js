import assert from 'node:assert/strict';
import * as vscode from 'vscode';

describe('the manifest', () => {
  it('contributes only commands that the extension registers', async () => {
    const extension = vscode.extensions.getExtension('evalpad.evalpad');
    await extension.activate();
    const registered = await vscode.commands.getCommands();
    const contributed = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      contributed.filter((command) => !registered.includes(command)),
      [],
    );
  });
});
