import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually } from '../support/eventually.js';
import { executeCommand, project, scriptedUser } from './project.js';

const codesOf = (uri) => vscode.languages.getDiagnostics(uri).map(({ code }) => code);
const shows = (uri, ...codes) => eventually(() => assert.deepEqual(codesOf(uri), codes));

describe('the language client', () => {
  const user = scriptedUser();

  it('follows the selected dataset, its unsaved text and its broken lines', async () => {
    const file = project({ 'm.metric.md': '{response} {tone}', 'rows.jsonl': '{"response": 1}\n' });
    const [metric, dataset] = [file('m.metric.md'), file('rows.jsonl')];
    await vscode.window.showTextDocument(metric, { preview: false });
    await shows(metric, 'no-dataset');
    await executeCommand('evalpad.selectDataset', dataset);
    await shows(metric, 'unknown-column');

    const editor = await vscode.window.showTextDocument(dataset, { preview: false });
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 1), '"tone": 2, '));
    await shows(metric);
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), '{oops}\n'));
    await eventually(() =>
      assert.equal(vscode.languages.getDiagnostics(dataset)[0]?.range.start.line, 1),
    );
    await executeCommand('workbench.action.files.revert');
    await shows(metric, 'unknown-column');
    await shows(dataset);
  });

  it('takes consent from a quick fix', async () => {
    const judge = 'vertex/projects/theirs/locations/l/endpoints/1';
    const text = `---\njudge: ${judge}\ndataset: rows.csv\n---\n{response}`;
    const metric = project({ 'm.metric.md': text, 'rows.csv': 'response\na\n' })('m.metric.md');
    await vscode.window.showTextDocument(metric);
    await shows(metric, 'needs-consent');
    const actions = await executeCommand(
      'vscode.executeCodeActionProvider',
      metric,
      new vscode.Range(1, 8, 1, 8),
    );
    const { command } = actions.find(({ title }) => title.startsWith('Allow'));
    user.answers.push('Allow');
    await executeCommand(command.command, ...command.arguments);
    await shows(metric);
  });

  it('opens a predefined metric read-only', async () => {
    const file = project({ 'all.eval.yaml': 'metrics: [fluency]' })('all.eval.yaml');
    await vscode.window.showTextDocument(file);
    await eventually(async () => {
      const [found] = await executeCommand(
        'vscode.executeDefinitionProvider',
        file,
        new vscode.Position(0, 12),
      );
      assert.equal(found?.uri.scheme, 'evalpad-template');
    });
  });

  it('leaves ordinary Markdown and YAML their own languages', async () => {
    const file = project({
      'a.md': '{x}',
      'a.yaml': 'x: 1',
      'a.candidate.md': '',
      'a.eval.yml': '',
    });
    const languages = ['a.md', 'a.yaml', 'a.candidate.md', 'a.eval.yml'].map(
      async (name) => (await vscode.workspace.openTextDocument(file(name))).languageId,
    );
    assert.deepEqual(await Promise.all(languages), [
      'markdown',
      'yaml',
      'evalpad-template',
      'evalpad-eval',
    ]);
    assert.deepEqual([...codesOf(file('a.md')), ...codesOf(file('a.yaml'))], []);
  });
});
