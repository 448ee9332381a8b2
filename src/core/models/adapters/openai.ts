import OpenAI from 'openai';
import type { Cells } from '../../dataset/types.js';
import { problemError } from '../../problem.js';
import { CallError } from '../call-error.js';
import type { Destination } from '../destination.js';
import { setting } from '../names.js';
import { providerFetch, type AuthHeaders } from '../provider-fetch.js';
import type { ModelRequest, ToolCall, Transport } from '../types.js';
import { cutShort, type Adapter, type Generated } from './adapter.js';
import { overrunCheck } from './ollama.js';

const NOT_FOR_TEXT = /embed|whisper|tts|dall-e|moderation|transcribe|realtime|audio|image|sora/i;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function openAiAdapter(destination: Destination, transport: Transport): Adapter {
  const { provider, model } = destination;
  // Azure's older addresses carry the API version as a query.
  const { origin, pathname, hostname, searchParams } = new URL(destination.address);
  const isAzure = provider === 'azure' || hostname.endsWith('.azure.com');
  const headers = authHeaders(destination, transport, isAzure);
  const send = providerFetch(destination, transport, () => headers);
  const client = new OpenAI({
    baseURL: origin + pathname,
    defaultQuery: Object.fromEntries(searchParams),
    // The SDK insists on a key, but its headers are never sent.
    apiKey: 'unused',
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: 'off',
    // The SDK discards an error whose text mentions a timeout, so ours is passed by out of its sight.
    fetch: (url, init) =>
      send(url, init).catch((failure: unknown) => {
        throw Object.assign(new Error(), { failure });
      }),
  });
  // OpenAI's reasoning models refuse the older name, and Ollama ignores the newer one.
  const limitName = provider === 'openai' || isAzure ? 'max_completion_tokens' : 'max_tokens';
  const overrun = overrunCheck(destination, send);

  return {
    async generate(request, signal) {
      const body = { model, ...chatBody(request), [limitName]: request.config.max_output_tokens };
      const completion = await client.chat.completions.create(body, { signal }).catch(unwrap);
      const answer = readCompletion(completion, request);
      const failure = await overrun(completion, signal);
      return failure ? { failure, tokens: answer.tokens } : answer;
    },

    batchSize: 64,

    async embed(input, signal) {
      // The SDK would ask for base64, which not every server speaks.
      const body = { model, input, encoding_format: 'float' } as const;
      const { data, usage } = await client.embeddings.create(body, { signal }).catch(unwrap);
      const value = data.sort((a, b) => a.index - b.index).map((each) => each.embedding);
      return { value, tokens: { input: usage?.prompt_tokens ?? 0, output: 0, thinking: 0 } };
    },

    async list(signal) {
      const { data } = await client.models.list({ signal }).catch(unwrap);
      return data.map(({ id }) => id).filter((id) => !NOT_FOR_TEXT.test(id));
    },
  };
}

function unwrap(error: Error): never {
  throw (error.cause as { failure?: Error } | undefined)?.failure ?? error;
}

function authHeaders({ provider, key }: Destination, { env }: Transport, isAzure: boolean) {
  const headers: AuthHeaders = {};
  if (key) headers.authorization = `Bearer ${key}`;
  if (key && isAzure) headers['api-key'] = key;
  if (provider === 'openai') {
    const organization = setting(env, 'OPENAI_ORG_ID');
    const project = setting(env, 'OPENAI_PROJECT_ID');
    if (organization) headers['openai-organization'] = organization;
    if (project) headers['openai-project'] = project;
  }
  return headers;
}

function chatBody({ model, system, messages, config, schema, tools }: ModelRequest) {
  if (config.thinking_config?.thinking_budget !== undefined) {
    const message = `${model} has no thinking_budget. Use thinking_level in generation_config.`;
    throw problemError('refused-setting', message);
  }
  return {
    messages: [
      ...(system ? [{ role: 'system' as const, content: system }] : []),
      ...messages.map(({ role, text }) => ({ role, content: text })),
    ],
    temperature: config.temperature,
    top_p: config.top_p,
    top_k: config.top_k,
    seed: config.seed,
    stop: config.stop_sequences,
    presence_penalty: config.presence_penalty,
    frequency_penalty: config.frequency_penalty,
    reasoning_effort: config.thinking_config?.thinking_level,
    response_format: schema && {
      type: 'json_schema' as const,
      json_schema: {
        name: 'reply',
        strict: true,
        schema: { ...schema, additionalProperties: false },
      },
    },
    tools: tools?.length
      ? tools.map((tool) => ({ type: 'function' as const, function: tool }))
      : undefined,
  };
}

function readCompletion(completion: OpenAI.ChatCompletion, request: ModelRequest): Generated {
  const choice = completion.choices?.[0];
  if (!choice?.message) {
    throw new CallError('refused', 'The answer is not a chat completion: check the address');
  }
  const { usage } = completion;
  const tokens = {
    input: usage?.prompt_tokens ?? 0,
    output: usage?.completion_tokens ?? 0,
    thinking: usage?.completion_tokens_details?.reasoning_tokens ?? 0,
  };
  const { content, refusal, tool_calls: calls } = choice.message;
  const text = textOf(content);
  const failed = (failure: string) => ({ failure, partialText: text || undefined, tokens });
  if (choice.finish_reason === 'length') return failed(cutShort(request));
  if (choice.finish_reason === 'content_filter')
    return failed('The reply was blocked (content_filter).');
  if (refusal) return failed(`The model refused: ${refusal}`);
  const toolCalls = (calls ?? []).flatMap((call) => ('function' in call ? toolCall(call) : []));
  return { value: { text, ...(toolCalls.length > 0 && { toolCalls }) }, tokens };
}

/** Some servers give a list of parts, with the model's thinking among them. */
const textOf = (content: string | { text?: string }[] | null): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');

function toolCall(call: OpenAI.ChatCompletionMessageFunctionToolCall): ToolCall {
  const { name, arguments: json } = call.function;
  try {
    const parsed: unknown = JSON.parse(json || '{}');
    if (parsed && typeof parsed === 'object' && !Array.isArray(parsed)) {
      return { name, arguments: parsed as Cells };
    }
  } catch {
    // Malformed arguments are the model's answer, for the metrics to score.
  }
  return { name, arguments: json };
}
