import { ConfigurationTarget, Disposable, window, workspace } from 'vscode';
import type { Services } from '../services.js';
import { clearReplyCache, inspectReplyCache } from './cache.js';
import { pickModel } from './pick-model.js';
import { askForKey, pickProvider } from './providers.js';

export async function selectJudge(services: Services): Promise<void> {
  const settings = workspace.getConfiguration('evalpad');
  const judge = await pickModel(services, {
    title: 'Select Judge',
    placeHolder: 'Which model judges the metrics that name none?',
    current: settings.get('judge'),
  });
  // Written where it takes effect: a workspace's own value would hide the user's.
  const inWorkspace = settings.inspect('judge')?.workspaceValue !== undefined;
  const { Workspace, Global } = ConfigurationTarget;
  await settings.update('judge', judge, inWorkspace ? Workspace : Global);
  window.setStatusBarMessage(`$(law) The judge is ${judge}`, 4000);
}

export function registerModels(services: Services): Disposable {
  const { secrets } = services.context;
  return Disposable.from(
    services.command('evalpad.selectJudge', () => selectJudge(services)),
    services.command('evalpad.setApiKey', async (provider?: unknown) =>
      askForKey(secrets, typeof provider === 'string' ? provider : await pickProvider(secrets)),
    ),
    services.command('evalpad.inspectCache', () => inspectReplyCache(services)),
    services.command('evalpad.clearCache', () => clearReplyCache(services)),
  );
}
