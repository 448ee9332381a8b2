// What the Get Started walkthrough needs. Its files are those of the example project.
import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { commands, Disposable, Uri, ViewColumn, window, workspace } from 'vscode';
import { isJudged } from '../core/run/plan.js';
import { setContext } from './context-keys.js';
import type { Services } from './services.js';

const SAMPLE_FOLDER = 'evalpad-sample';
const DATASET = 'support.csv';
const METRIC = 'metrics/resolution.metric.md';

/** A file of the same name is the user's by now, and is kept. */
async function add({ context }: Services, name: string): Promise<Uri> {
  const folder = workspace.workspaceFolders?.[0]?.uri ?? Uri.file(context.globalStorageUri.fsPath);
  const target = Uri.joinPath(folder, SAMPLE_FOLDER, name);
  if (!existsSync(target.fsPath)) {
    const bytes = await workspace.fs.readFile(Uri.joinPath(context.extensionUri, 'examples', name));
    await workspace.fs.writeFile(target, bytes);
  }
  return target;
}

/**
 * The editor starts to load extensions' walkthroughs when its welcome page is first opened, and
 * shows another until it has. So where that page is off at start-up, one request is not enough.
 */
async function openWalkthrough({ context }: Services): Promise<void> {
  const open = () =>
    commands.executeCommand(
      'workbench.action.openWalkthrough',
      `${context.extension.id}#getStarted`,
    );
  await open();
  await setTimeout(500);
  await open();
}

export function registerWalkthrough(services: Services): Disposable {
  const open = (uri: Uri) =>
    window.showTextDocument(uri, { preview: false, viewColumn: ViewColumn.Two });
  return Disposable.from(
    services.runChanges.event(({ runs: [run] }) => {
      if (run?.status !== 'done') return;
      setContext('hasRun', true);
      if (run.plan.metrics.some(isJudged)) setContext('hasJudged', true);
    }),
    services.command('evalpad.openWalkthrough', () => openWalkthrough(services)),
    services.command('evalpad.addSampleDataset', async () => {
      const dataset = await add(services, DATASET);
      services.selection.set(dataset.fsPath);
      await open(dataset);
    }),
    services.command('evalpad.addSampleMetric', async () => {
      await add(services, DATASET);
      await open(await add(services, METRIC));
    }),
  );
}
