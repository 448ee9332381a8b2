// Ollama silently drops the start of a prompt that is too long, and with it a judge's rubric.
import type OpenAI from 'openai';
import type { Destination } from '../destination.js';

interface Running {
  models?: { name: string; context_length?: number }[];
}

/** Gives a check that says why a completion cannot be trusted, if it overran the model's context. */
export function overrunCheck({ address, model }: Destination, send: typeof fetch) {
  let contextLength: Promise<number | undefined> | undefined;
  const askContextLength = async (signal: AbortSignal) => {
    const response = await send(new URL('../api/ps', `${address}/`), { method: 'GET', signal });
    const { models } = (await response.json()) as Running;
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    return models?.find(({ name }) => names.includes(name.toLowerCase()))?.context_length;
  };

  return async (completion: OpenAI.ChatCompletion, signal: AbortSignal) => {
    if (completion.system_fingerprint !== 'fp_ollama') return undefined;
    // A gateway in front of Ollama may not pass the question on.
    const limit = await (contextLength ??= askContextLength(signal).catch(() => undefined));
    if (!limit || (completion.usage?.total_tokens ?? 0) < limit) return undefined;
    return `Too long for the model: Ollama cut the text to its context of ${limit} tokens. Start it with a larger OLLAMA_CONTEXT_LENGTH.`;
  };
}
