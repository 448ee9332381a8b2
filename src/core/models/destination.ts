// Where a model's calls go. Only the environment gives addresses and keys, never a file.
import { problemError } from '../problem.js';
import { addressVariable, keyOf, keyVariable, parseModel, setting } from './names.js';
import type { ModelName } from './names.js';
import type { Transport } from './types.js';

export interface Destination extends ModelName {
  /** Empty for the editor's models, and when none is set. */
  address: string;
  key?: string;
  /** Vertex AI only. */
  project?: string;
  location?: string;
}

const USUAL_ADDRESSES = new Map([
  ['gemini', 'https://generativelanguage.googleapis.com'],
  ['openai', 'https://api.openai.com/v1'],
  ['ollama', 'http://127.0.0.1:11434/v1'],
]);

export function destinationOf(name: string, env: Transport['env']): Destination {
  const parsed = parseModel(name);
  if (parsed) return providerDestination(parsed.provider, env, parsed.model);
  const message = `"${name}" is not a model's name. Write provider/model, such as ollama/qwen3.`;
  throw problemError('bad-model', message, { subject: name });
}

/** With no model, it stands for the provider's whole service. */
export function providerDestination(
  provider: string,
  env: Transport['env'],
  model = '',
): Destination {
  if (provider === 'vscode') return { provider, model, address: '' };
  const given = setting(env, addressVariable(provider))?.replace(/\/+$/, '');
  if (provider === 'vertex') {
    const resource = /^projects\/([^/]+)\/locations\/([^/]+)\//.exec(model);
    const project = resource?.[1] ?? setting(env, 'GOOGLE_CLOUD_PROJECT');
    const location = resource?.[2] ?? setting(env, 'GOOGLE_CLOUD_LOCATION') ?? 'global';
    return { provider, model, project, location, address: given ?? vertexAddress(location) };
  }
  const address = given ?? USUAL_ADDRESSES.get(provider) ?? '';
  // Ollama's own clients take the server's root under this name, so it is often set that way.
  const path = provider === 'ollama' && /^https?:\/\/[^/]+$/.test(address) ? '/v1' : '';
  return { provider, model, address: address + path, key: keyOf(provider, env) };
}

function vertexAddress(location: string): string {
  // It becomes part of the host that is given the user's token.
  if (!/^[a-z][a-z0-9-]*$/.test(location)) {
    const message = `"${location}" is not a Google Cloud location, such as global or europe-west4.`;
    throw problemError('bad-address', message, { subject: 'vertex' });
  }
  if (location === 'global') return 'https://aiplatform.googleapis.com';
  return location === 'us' || location === 'eu'
    ? `https://aiplatform.${location}.rep.googleapis.com`
    : `https://${location}-aiplatform.googleapis.com`;
}

/** Throws unless all that a call needs is set. The messages never repeat an address or a key. */
export function requireSetUp(destination: Destination, transport: Transport): void {
  const { provider, model, address, key, project } = destination;
  const problem = (code: string, message: string) =>
    problemError(code, message, { subject: provider });
  const name = `${provider}/${model}`;
  if (provider === 'vscode') {
    if (transport.editorModels) return;
    throw problem('editor-only', `${name} exists only inside VS Code. Name another model.`);
  }
  const variable = addressVariable(provider);
  if (!address) {
    const advice = `Set ${variable} to its OpenAI-compatible API, or use gemini/, vertex/, openai/, ollama/ or vscode/.`;
    throw problem('missing-address', `The provider "${provider}" has no address. ${advice}`);
  }
  if (!/^https?:\/\/[^/@]+(\/|$)/i.test(address) || !URL.canParse(address)) {
    const message = `${variable} must be an http:// or https:// address with no user or password in it.`;
    throw problem('bad-address', message);
  }
  const needsKey =
    provider === 'gemini' || (provider === 'openai' && address === USUAL_ADDRESSES.get(provider));
  if (needsKey && !key) {
    throw problem('missing-key', `${name} needs an API key. Set ${keyVariable(provider)}.`);
  }
  if (key && /[^ -~]/.test(key)) {
    const message = `${keyVariable(provider)} holds a line break or a character that is not ASCII. Copy the key again.`;
    throw problem('bad-key', message);
  }
  if (provider === 'vertex' && !project) {
    const message = 'Vertex AI needs a Google Cloud project. Set GOOGLE_CLOUD_PROJECT to its ID.';
    throw problem('missing-project', message);
  }
}
