// What the suites in the extension host share: files in the open folder, and a scripted user.
import { mkdtempSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../../support/scratch.js';

// An import gets its own copy of the API; this is the one that the extension calls.
const { window } = createRequire(import.meta.url)('vscode');

export const { executeCommand } = vscode.commands;

/** Writes the files into a new subfolder of the workspace, and gives a function from name to URI. */
export function project(files) {
  const folder = mkdtempSync(join(vscode.workspace.workspaceFolders[0].uri.fsPath, 'pröject '));
  writeFiles(folder, files);
  return (name) => vscode.Uri.file(join(folder, name));
}

const QUESTIONS = [
  'showQuickPick',
  'showInputBox',
  'showWarningMessage',
  'showErrorMessage',
  'showSaveDialog',
];

/**
 * Stands in for the user in each test of the suite. `user.answers` is what they will say, in turn:
 * a value, or a function of the question. `user.asked` lists the questions, and `user.errors` what
 * they were told. With no answer left, they press Escape.
 */
export function scriptedUser() {
  const user = {};
  const originals = QUESTIONS.map((name) => [name, window[name]]);
  beforeEach(() => {
    Object.assign(user, { answers: [], asked: [], errors: [] });
    const answer = (question) => {
      user.asked.push(question);
      const next = user.answers.shift();
      return typeof next === 'function' ? next(question) : next;
    };
    Object.assign(window, {
      showQuickPick: async (items, options) => answer({ ...options, items: await items }),
      showInputBox: async (options) => answer(options),
      showSaveDialog: async (options) => answer(options),
      showWarningMessage: async (title, options, ...items) =>
        options?.modal ? answer({ title, ...options, items }) : undefined,
      showErrorMessage: async (message) => void user.errors.push(message),
    });
  });
  afterEach(async () => {
    Object.assign(window, Object.fromEntries(originals));
    await executeCommand('evalpad.deselectDataset');
    for (const document of vscode.workspace.textDocuments)
      if (document.isDirty) await document.save();
    await executeCommand('workbench.action.closeAllEditors');
  });
  return user;
}

const labelOf = (item) => item.label ?? item.title ?? item;

export const choose =
  (text) =>
  ({ items }) =>
    items.find(
      (item) => item.kind !== vscode.QuickPickItemKind.Separator && labelOf(item).includes(text),
    );

export const tick =
  (...labels) =>
  ({ items }) =>
    items.filter(({ label }) => labels.includes(label));

export const setting = (name, value) =>
  vscode.workspace
    .getConfiguration('evalpad')
    .update(name, value, vscode.ConfigurationTarget.Global);

export const figuresOf = (run, metric = 0) => run.summaries[metric].figures;
