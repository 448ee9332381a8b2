import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { window, workspace } from 'vscode';
import { isFileName } from '../../core/files/kinds.js';
import { problemError } from '../../core/problem.js';
import { givenFile } from '../active-file.js';
import { answered } from '../answered.js';
import { withEnding, writeAndOpen } from '../new-file.js';
import type { Services } from '../services.js';
import { selectedTemplate } from './selected-template.js';

const TITLE = 'New Metric from Selection';
const ENDING = '.metric.md';

async function askForPath(folder: string | undefined): Promise<string> {
  if (!folder)
    return withEnding((await answered(window.showSaveDialog({ title: TITLE }))).fsPath, ENDING);
  const pathOf = (name: string) => join(folder, withEnding(name.trim(), ENDING));
  const validateInput = (name: string) => {
    if (!isFileName(name.trim())) return 'Enter a name that a file can have.';
    return existsSync(pathOf(name)) ? 'A metric with this name is already there.' : undefined;
  };
  const prompt = `A name for the metric. It is saved as ${workspace.asRelativePath(pathOf('NAME'))}.`;
  return pathOf(await answered(window.showInputBox({ title: TITLE, prompt, validateInput })));
}

export async function newMetric({ selection }: Services): Promise<void> {
  const editor = window.activeTextEditor;
  // A template that was pasted into a new editor is all that the editor holds.
  const isWhole = editor?.document.isUntitled && editor.selection.isEmpty;
  const text = editor?.document.getText(isWhole ? undefined : editor.selection);
  if (!text?.trim()) throw problemError('no-selection', 'Select the text of a template first.');
  const source = givenFile(editor?.document);
  const root = givenFile(workspace.workspaceFolders?.[0]);
  const folder = source ? dirname(source) : (root ?? (selection.path && dirname(selection.path)));
  await writeAndOpen(await askForPath(folder), selectedTemplate(text));
}
