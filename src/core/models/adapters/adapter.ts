import { requireSetUp, type Destination } from '../destination.js';
import { isGoogle } from '../names.js';
import type { Answer, ModelRequest, Reply, Transport } from '../types.js';

export type Generated = Answer<Pick<Reply, 'text' | 'toolCalls'>>;

/** One model behind one provider's API. Each method makes one attempt, and never retries. */
export interface Adapter {
  generate(request: ModelRequest, signal: AbortSignal): Promise<Generated>;
  embed(texts: string[], signal: AbortSignal): Promise<Answer<number[][]>>;
  /** How many texts one call to `embed` takes. */
  batchSize: number;
  /** The provider's models that generate text. */
  list(signal: AbortSignal): Promise<string[]>;
}

export async function loadAdapter(
  destination: Destination,
  transport: Transport,
): Promise<Adapter> {
  requireSetUp(destination, transport);
  if (destination.provider === 'vscode') {
    return (await import('./editor.js')).editorAdapter(destination, transport.editorModels!);
  }
  return isGoogle(destination.provider)
    ? (await import('./google.js')).googleAdapter(destination, transport)
    : (await import('./openai.js')).openAiAdapter(destination, transport);
}

export const cutShort = ({ config }: ModelRequest): string =>
  config.max_output_tokens === undefined
    ? "The reply was cut short at the model's own limit. Set generation_config.max_output_tokens higher, or shorten the prompt."
    : `The reply was cut short at ${config.max_output_tokens} tokens, thinking included. Raise generation_config.max_output_tokens.`;
