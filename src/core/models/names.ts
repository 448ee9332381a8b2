import type { Transport } from './types.js';

export const DEFAULT_GEMINI_JUDGE = 'gemini/gemini-3.8-flash';

export interface ModelName {
  provider: string;
  /** What follows the provider. It may hold slashes of its own. */
  model: string;
}

/** Undefined unless the name is `provider/model`. An address is not one. */
export function parseModel(name: string): ModelName | undefined {
  const [, provider, model] = /^([a-z][\w-]*)\/([^\s/]\S*)$/i.exec(name) ?? [];
  return provider && model ? { provider: provider.toLowerCase(), model } : undefined;
}

const prefixOf = (provider: string) => provider.toUpperCase().replaceAll('-', '_');

export const keyVariable = (provider: string): string => `${prefixOf(provider)}_API_KEY`;

export const isGoogle = (provider: string): boolean =>
  provider === 'gemini' || provider === 'vertex';

export const addressVariable = (provider: string): string =>
  `${isGoogle(provider) ? 'GOOGLE_' : ''}${prefixOf(provider)}_BASE_URL`;

/** A variable that is blank counts as not set, as it is in CI when a secret is missing. */
export const setting = (env: Transport['env'], name: string): string | undefined =>
  env[name]?.trim() || undefined;

export const keyOf = (provider: string, env: Transport['env']): string | undefined =>
  setting(env, keyVariable(provider)) ??
  (provider === 'gemini' ? setting(env, 'GOOGLE_API_KEY') : undefined);

export const defaultJudge = (env: Transport['env']): string | undefined =>
  setting(env, 'EVALPAD_JUDGE') ?? (keyOf('gemini', env) && DEFAULT_GEMINI_JUDGE);
