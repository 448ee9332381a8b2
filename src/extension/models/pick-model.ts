import { window, workspace, type QuickPickItem } from 'vscode';
import type { ProviderModels } from '../../core/models/listing.js';
import { parseModel } from '../../core/models/names.js';
import { problemError } from '../../core/problem.js';
import { answered } from '../answered.js';
import { separator } from '../quick-pick.js';
import type { Services } from '../services.js';
import { addServer, askForKey, askForProject, providerLabel } from './providers.js';

interface Item extends QuickPickItem {
  /** Gives a model, or nothing once it has set something up, and the list is shown again. */
  choose?: () => string | Promise<string | void>;
}

function typeModel(title: string): Promise<string> {
  const validateInput = (text: string) =>
    parseModel(text) ? undefined : 'Write provider/model, such as ollama/qwen3.';
  return answered(window.showInputBox({ title, placeHolder: 'provider/model', validateInput }));
}

function setUpItem({ provider, problem }: ProviderModels, { context }: Services): Item[] {
  if (!problem) return [];
  const name = providerLabel(provider);
  const choose = () => askForKey(context.secrets, provider);
  switch (problem.code) {
    case 'missing-key':
      return [{ label: `$(key) Set the ${name} API key...`, choose }];
    case 'bad-key':
      return [{ label: `$(key) Replace the ${name} API key...`, detail: problem.message, choose }];
    case 'missing-project':
      return [{ label: '$(cloud) Set a project for Vertex AI...', choose: askForProject }];
    default:
      return [{ label: `$(refresh) Try ${name} again`, detail: problem.message }];
  }
}

async function modelItems(services: Services, title: string, current?: string): Promise<Item[]> {
  const providers = await services.engine.listModels();
  const offered = providers.filter(({ models }) => models.length > 0);
  return [
    ...offered.flatMap(({ provider, models }) => [
      separator(providerLabel(provider)),
      ...models.map((model) => ({
        label: model,
        description: model === current ? 'current' : undefined,
        choose: () => model,
      })),
    ]),
    separator('set up'),
    ...providers.flatMap((provider) => setUpItem(provider, services)),
    {
      label: '$(add) Add an OpenAI-compatible server...',
      choose: async () => void (await addServer()),
    },
    {
      label: '$(edit) Type the name of a model...',
      alwaysShow: true,
      choose: () => typeModel(title),
    },
  ];
}

/** Lists the models that the providers offer now, and ways to set up those that offer none. */
export async function pickModel(
  services: Services,
  options: { title: string; placeHolder: string; current?: string },
): Promise<string> {
  if (!workspace.isTrusted) {
    throw problemError('untrusted', 'No model is called in Restricted Mode.');
  }
  for (;;) {
    const items = modelItems(services, options.title, options.current);
    const model = await (await answered(window.showQuickPick(items, options))).choose?.();
    if (model) return model;
  }
}
