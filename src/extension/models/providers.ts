// Where a provider is and which key it takes. Both are the user's, never a workspace's.
import { ConfigurationTarget, window, workspace, type SecretStorage } from 'vscode';
import { keyVariable, parseModel } from '../../core/models/names.js';
import { answered } from '../answered.js';

const LABELS = new Map([
  ['gemini', 'Gemini'],
  ['vertex', 'Vertex AI'],
  ['openai', 'OpenAI'],
  ['ollama', 'Ollama'],
  ['vscode', 'VS Code'],
]);

export const providerLabel = (provider: string): string => LABELS.get(provider) ?? provider;

const settings = () => workspace.getConfiguration('evalpad');
const addresses = () => settings().get<Record<string, string>>('providerAddresses', {});

export async function askForKey(secrets: SecretStorage, provider: string): Promise<void> {
  const name = keyVariable(provider);
  const isStored = (await secrets.keys()).includes(name);
  const removal = isStored ? ' Leave this empty to remove the stored key.' : '';
  const key = await answered(
    window.showInputBox({
      title: `${providerLabel(provider)} API Key`,
      prompt: `It is kept in the editor's secret storage, and sent only to this provider.${removal}`,
      password: true,
      // The key is fetched from another window.
      ignoreFocusOut: true,
      validateInput: (text) => (isStored || text.trim() ? undefined : 'Paste the key.'),
    }),
  );
  await (key.trim() ? secrets.store(name, key.trim()) : secrets.delete(name));
}

export async function askForAddress(provider: string): Promise<void> {
  const address = await answered(
    window.showInputBox({
      title: `Address of ${providerLabel(provider)}`,
      prompt: `The OpenAI-compatible API behind the models named ${provider}/…`,
      placeHolder: 'http://localhost:8080/v1',
      value: addresses()[provider],
      ignoreFocusOut: true,
      validateInput: (text) =>
        /^https?:\/\/\S+$/i.test(text.trim()) ? undefined : 'Start with http:// or https://.',
    }),
  );
  const value = { ...addresses(), [provider]: address.trim() };
  await settings().update('providerAddresses', value, ConfigurationTarget.Global);
}

export async function askForProject(): Promise<void> {
  const project = await answered(
    window.showInputBox({
      title: 'Google Cloud Project',
      prompt: 'The ID of the project that Vertex AI bills.',
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() ? undefined : 'Enter a project ID.'),
    }),
  );
  await settings().update('googleCloud.project', project.trim(), ConfigurationTarget.Global);
}

/** Gives the name that the user chose for the server. */
export async function addServer(): Promise<string> {
  const name = await answered(
    window.showInputBox({
      title: 'Add an OpenAI-Compatible Server',
      prompt: 'A name for it. Files name its models as NAME/model.',
      value: 'local',
      validateInput: (text) =>
        parseModel(`${text}/model`)?.provider === text && !LABELS.has(text)
          ? undefined
          : "Use small letters, digits, - and _, and not a built-in provider's name.",
    }),
  );
  await askForAddress(name);
  return name;
}

export async function pickProvider(secrets: SecretStorage): Promise<string> {
  const stored = await secrets.keys();
  const providers = new Set(['gemini', 'openai', ...Object.keys(addresses())]);
  providers.delete('vertex');
  const items = [...providers].map((provider) => {
    const variable = keyVariable(provider);
    const inherited = process.env[variable] && `using ${variable} from the environment`;
    const description = stored.includes(variable) ? 'a key is stored' : inherited;
    return { label: providerLabel(provider), description, provider };
  });
  const other = { label: '$(add) Add an OpenAI-compatible server...', provider: undefined };
  const options = { title: 'Set API Key', placeHolder: 'Whose key is it?' };
  const { provider } = await answered(window.showQuickPick([...items, other], options));
  return provider ?? addServer();
}
