import { parseModel } from '../../models/names.js';
import type { GenerationConfig } from '../../models/types.js';
import { replaceFix, type Location, type Problem } from '../../problem.js';
import type { Workspace } from '../../workspace.js';
import { consentProblems } from '../consent.js';
import type { Layer } from '../evaluation.js';

/** SDKs put the name into a URL, where these would lead to another resource. */
const REDIRECTING = /:\/\/|[?#%\\]|(?:^|\/)\.\.?(?:\/|$)/;

function providerFor(model: string): string {
  if (/^gemini/i.test(model)) return 'gemini';
  return /^(?:gpt|o\d)/i.test(model) ? 'openai' : 'ollama';
}

/** `at` has a file when a file names the model; what the user typed needs no consent. */
export function checkModel(name: string, at: Partial<Location>, workspace: Workspace): Problem[] {
  const parsed = parseModel(name);
  if (!parsed || parsed.provider === 'projects' || REDIRECTING.test(name)) {
    const isBare = /^[\w.:-]+$/.test(name);
    const provider = name.startsWith('projects/') ? 'vertex' : isBare && providerFor(name);
    const text = provider ? `${provider}/${name}` : 'ollama/qwen3';
    const message = `Name a model as provider/model, such as ${text}. Addresses and keys belong in the environment or the settings.`;
    const { range } = at;
    const fixes = provider && range ? [replaceFix(range, text)] : [];
    return [{ code: 'bad-model', severity: 'error', message, fixes, ...at }];
  }
  const project =
    parsed.provider === 'vertex' && /(?:^|\/)projects\/([^/]*)/i.exec(parsed.model)?.[1];
  if (!at.file || !project || project === workspace.settings.googleProject) return [];
  const message = `This model is in the Google Cloud project "${project}", so sending rows to it needs your consent.`;
  return consentProblems(name, message, at, workspace);
}

/** Each setting comes from the first layer that has it. */
export const generationConfig = (layers: Layer[]): GenerationConfig =>
  layers.reduceRight((config, { keys }) => ({ ...config, ...keys.generation_config }), {});
