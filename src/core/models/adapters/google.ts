// The SDK's web build, since the Node one reads keys and addresses from the process's environment,
// reports that on standard output, and loads the sign-in library even for an API key.
import { GoogleGenAI } from '@google/genai/web';
import type {
  GenerateContentConfig,
  GenerateContentResponse,
  ThinkingLevel,
} from '@google/genai/web';
import type { Cells } from '../../dataset/types.js';
import { problemError } from '../../problem.js';
import type { Destination } from '../destination.js';
import { googleFetch } from '../google-auth.js';
import { providerFetch } from '../provider-fetch.js';
import type { ModelRequest, ToolCall, Transport } from '../types.js';
import { cutShort, type Adapter, type Generated } from './adapter.js';

const BLOCKS = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|ARMOR/;
const NOT_FOR_TEXT = /embedding|image|tts|audio|live/;

export function googleAdapter(destination: Destination, transport: Transport): Adapter {
  const { provider, address, key = '' } = destination;
  const vertexai = provider === 'vertex';
  const fetch = vertexai
    ? googleFetch(destination, transport)
    : providerFetch(destination, transport, () => ({ 'x-goog-api-key': key }));
  // The SDK insists on a key, but its headers are never sent. It retries only when asked to.
  const httpOptions = { baseUrl: address, fetch };
  const { models } = new GoogleGenAI({ vertexai, apiKey: 'unused', httpOptions });
  const model = resourceName(destination);

  return {
    async generate(request, abortSignal) {
      const contents = request.messages.map(({ role, text }) => ({
        role: role === 'user' ? role : 'model',
        parts: [{ text }],
      }));
      const config = { ...generationConfig(request), abortSignal };
      return readResponse(await models.generateContent({ model, contents, config }), request);
    },

    batchSize: vertexai && destination.model.includes('gemini') ? 1 : 100,

    async embed(texts, abortSignal) {
      // Bare strings would be merged into one input by gemini-embedding-2.
      const contents = texts.map((text) => ({ role: 'user', parts: [{ text }] }));
      const { embeddings = [] } = await models.embedContent({
        // The SDK picks Vertex AI's method by the short name, so the project goes in the address.
        model: destination.model,
        contents,
        config: { abortSignal, ...(vertexai && { httpOptions: withinProject(destination) }) },
      });
      const input = embeddings.reduce((sum, each) => sum + (each.statistics?.tokenCount ?? 0), 0);
      const value = embeddings.map(({ values = [] }) => values);
      return { value, tokens: { input, output: 0, thinking: 0 } };
    },

    async list(abortSignal) {
      const names = [];
      const pages = await models.list({ config: { abortSignal, pageSize: 100 } });
      for await (const { name = '', supportedActions } of pages) {
        const generates = supportedActions?.includes('generateContent') ?? name.includes('gemini');
        if (generates && !NOT_FOR_TEXT.test(name)) names.push(name.replace(/^.*models\//, ''));
      }
      return names;
    },
  };
}

const withinProject = ({ model, project, location }: Destination) => ({
  apiVersion: `v1beta1${model.startsWith('projects/') ? '' : `/projects/${project}/locations/${location}`}`,
});

function resourceName({ provider, model, project, location }: Destination): string {
  // The name becomes part of the request's path.
  if (/[^\w./@:-]|\.\./.test(model)) {
    throw problemError('bad-model', `"${model}" cannot be the name of a Google model.`, {
      subject: provider,
    });
  }
  if (provider === 'gemini' || model.startsWith('projects/')) return model;
  const path = model.includes('/') ? model : `publishers/google/models/${model}`;
  return `projects/${project}/locations/${location}/${path}`;
}

function generationConfig({ system, config, schema, tools }: ModelRequest): GenerateContentConfig {
  const thinking = config.thinking_config;
  return {
    systemInstruction: system || undefined,
    temperature: config.temperature,
    topP: config.top_p,
    topK: config.top_k,
    maxOutputTokens: config.max_output_tokens,
    seed: config.seed,
    stopSequences: config.stop_sequences,
    presencePenalty: config.presence_penalty,
    frequencyPenalty: config.frequency_penalty,
    thinkingConfig: thinking && {
      thinkingLevel: thinking.thinking_level?.toUpperCase() as ThinkingLevel | undefined,
      thinkingBudget: thinking.thinking_budget,
    },
    ...(schema && { responseMimeType: 'application/json', responseJsonSchema: schema }),
    ...(tools?.length && {
      tools: [
        {
          functionDeclarations: tools.map(({ name, description, parameters }) => ({
            name,
            description,
            parametersJsonSchema: parameters,
          })),
        },
      ],
    }),
  };
}

function readResponse(response: GenerateContentResponse, request: ModelRequest): Generated {
  const { candidates, promptFeedback, usageMetadata: usage } = response;
  const thinking = usage?.thoughtsTokenCount ?? 0;
  const output = (usage?.candidatesTokenCount ?? 0) + thinking;
  const tokens = { input: usage?.promptTokenCount ?? 0, output, thinking };
  const candidate = candidates?.[0];
  if (!candidate) {
    const reason = promptFeedback?.blockReason;
    const failure = reason ? `The prompt was blocked (${reason}).` : 'The model gave no reply.';
    return { failure, tokens };
  }
  // The SDK's own `text` warns on the console when a reply holds a tool call.
  const parts = candidate.content?.parts ?? [];
  const text = parts.map((part) => (part.thought ? '' : (part.text ?? ''))).join('');
  const finish: string = candidate.finishReason ?? 'STOP';
  if (finish !== 'STOP') {
    const failure =
      finish === 'MAX_TOKENS'
        ? cutShort(request)
        : `The reply ${BLOCKS.test(finish) ? 'was blocked' : 'ended early'} (${finish}).`;
    return { failure, partialText: text || undefined, tokens };
  }
  const toolCalls = parts.flatMap(({ functionCall: call }): ToolCall[] =>
    call ? [{ name: call.name ?? '', arguments: (call.args ?? {}) as Cells }] : [],
  );
  return { value: { text, ...(toolCalls.length > 0 && { toolCalls }) }, tokens };
}
