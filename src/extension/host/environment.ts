import type { SecretStorage } from 'vscode';
import type { Transport } from '../../core/models/types.js';

/** The process's environment, under the keys in SecretStorage. */
export async function modelEnvironment(secrets: SecretStorage): Promise<Transport['env']> {
  const env = { ...process.env };
  for (const name of await secrets.keys()) env[name] = await secrets.get(name);
  return env;
}
