import { errorProblem, messageOf, ProblemError, type Problem } from '../problem.js';
import { loadAdapter } from './adapters/adapter.js';
import { providerDestination } from './destination.js';
import { addressVariable, setting } from './names.js';
import type { Transport } from './types.js';

const LISTING_TIMEOUT_MS = 5000;

export interface ProviderModels {
  provider: string;
  /** As `provider/model`. */
  models: string[];
  /** Why there are none: `missing-key`, `unreachable`, and so on. */
  problem?: Problem;
}

/** What the providers offer now. One that is not set up, or does not answer, has a problem instead. */
export function listModels(
  transport: Transport,
  providers = knownProviders(transport),
): Promise<ProviderModels[]> {
  return Promise.all(providers.map((provider) => listProvider(provider, transport)));
}

function knownProviders({ env, editorModels }: Transport): string[] {
  // Many programs have a NAME_BASE_URL, so one is asked only when it looks like a model server's.
  const others = Object.keys(env)
    .flatMap((name) => /^(?!GOOGLE_)([A-Z]\w*)_BASE_URL$/.exec(name)?.[1]?.toLowerCase() ?? [])
    .filter((name) => /\/(v\d\w*|openai)(\/|$)/.test(setting(env, addressVariable(name)) ?? ''));
  const builtIn = ['gemini', 'vertex', 'openai', 'ollama', ...(editorModels ? ['vscode'] : [])];
  return [...new Set([...builtIn, ...others])];
}

async function listProvider(provider: string, transport: Transport): Promise<ProviderModels> {
  const signal = AbortSignal.timeout(LISTING_TIMEOUT_MS);
  try {
    const adapter = await loadAdapter(providerDestination(provider, transport.env), transport);
    const names = await adapter.list(signal);
    return { provider, models: names.map((name) => `${provider}/${name}`) };
  } catch (error) {
    if (error instanceof ProblemError) return { provider, models: [], problem: error.problems[0] };
    const message = signal.aborted ? `${provider} did not answer in time.` : `${messageOf(error)}.`;
    const problem = errorProblem('unreachable', message, { subject: provider });
    return { provider, models: [], problem };
  }
}
