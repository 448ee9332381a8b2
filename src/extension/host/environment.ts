import { workspace, type Disposable, type SecretStorage } from 'vscode';
import { addressVariable, defaultJudge } from '../../core/models/names.js';
import type { Transport } from '../../core/models/types.js';

/** All of these have application scope, so a workspace cannot point a key at its own server. */
function settingsAsVariables(): Transport['env'] {
  const settings = workspace.getConfiguration('evalpad');
  const addresses = Object.entries(settings.get<Record<string, string>>('providerAddresses', {}));
  const variables: [string, string | undefined][] = [
    ...addresses.map(([provider, url]): [string, string] => [addressVariable(provider), url]),
    ['GOOGLE_CLOUD_PROJECT', settings.get('googleCloud.project')],
    ['GOOGLE_CLOUD_LOCATION', settings.get('googleCloud.location')],
  ];
  return Object.fromEntries(variables.filter(([, value]) => value));
}

/** Keys and addresses under their environment names. What is set in the editor comes first. */
export class ModelEnvironment implements Disposable {
  private storedNames?: Thenable<string[]>;
  private readonly listener: Disposable;

  constructor(private readonly secrets: SecretStorage) {
    this.listener = secrets.onDidChange(() => (this.storedNames = undefined));
  }

  async variables(): Promise<Transport['env']> {
    const env = { ...process.env, ...settingsAsVariables() };
    for (const name of await this.secrets.keys()) env[name] = await this.secrets.get(name);
    return env;
  }

  /** It is asked for often, so it goes by the names of the keys and unlocks no keychain. */
  async defaultJudge(): Promise<string | undefined> {
    const names = await (this.storedNames ??= this.secrets.keys());
    return defaultJudge({ ...process.env, ...Object.fromEntries(names.map((it) => [it, it])) });
  }

  dispose(): void {
    this.listener.dispose();
  }
}
