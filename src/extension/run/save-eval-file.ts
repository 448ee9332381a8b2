import { existsSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { Uri, window } from 'vscode';
import { problemError } from '../../core/problem.js';
import { answered } from '../answered.js';
import { withEnding, writeAndOpen, writeText } from '../new-file.js';
import type { Services } from '../services.js';
import { askUntilReady } from './ask.js';

/** Writes what the user answered about a dataset as a file that the command can run too. */
export async function saveAsEvalFile(services: Services, dataset: string): Promise<void> {
  const request = await askUntilReady(services, dataset, async (answers) => {
    await services.engine.requireColumns(answers);
    return answers;
  });
  const defaultUri = Uri.file(`${dataset.slice(0, -extname(dataset).length)}.eval.yaml`);
  const chosen = await answered(window.showSaveDialog({ title: 'Save as Eval File', defaultUri }));
  const path = withEnding(chosen.fsPath, '.eval.yaml');
  const { text, candidate } = await services.engine.evalFileFor(request, path);
  if (candidate && existsSync(candidate.path)) {
    const message = `${basename(candidate.path)} is in the way of this eval file's candidate. Choose another name.`;
    throw problemError('file-exists', message);
  }
  if (candidate) await writeText(candidate.path, candidate.text);
  await writeAndOpen(path, text);
}
