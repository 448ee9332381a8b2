import { env, Uri, window } from 'vscode';
import { isCoded } from '../../core/problem.js';
import { answered } from '../answered.js';
import { askForProject } from '../models/providers.js';
import { pickRun } from '../runs/pick-run.js';
import { RunTree, type RunNode } from '../runs/run-tree.js';
import type { Services } from '../services.js';
import { requireTrust } from './submit.js';
import { waitFor } from './waiting.js';

const TITLE = 'Log to Vertex AI Experiments';

export async function logRun(services: Services, node?: RunNode): Promise<void> {
  requireTrust();
  const { engine } = services;
  const { root, run } = node?.run ? node : await pickRun(new RunTree(services), TITLE);
  const target = await engine.vertexExperiment(root, run.id).catch(async (error: unknown) => {
    if (!isCoded(error, 'missing-project')) throw error;
    await askForProject();
    return engine.vertexExperiment(root, run.id);
  });
  const name = await answered(
    window.showInputBox({
      title: TITLE,
      prompt: `The experiment in ${target.parent} that gets the run's summary, model names and any candidate's prompt. No row is sent.`,
      value: target.experiment,
    }),
  );
  const { experiment, url } = await waitFor('Logging the run', (signal) =>
    engine.logRunToVertex(root, run.id, name, signal),
  );
  const told = window.showInformationMessage(`Logged the run to ${experiment}.`, 'Open in Console');
  void told.then((answer) => answer && env.openExternal(Uri.parse(url)));
}
