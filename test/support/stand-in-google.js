// The Gemini API's and Vertex AI's wire formats.
import { allowOnly, expect } from './stand-in-parts.js';

const GEMINI_MODEL = '^/v1beta/models/([^/:]+)';
const VERTEX_MODEL =
  '^/v1beta1/projects/[^/]+/locations/[^/]+/(?:publishers/google/models/)?((?:endpoints/)?[^/:]+)';
const SETTINGS =
  'temperature topP topK maxOutputTokens seed stopSequences presencePenalty frequencyPenalty thinkingConfig responseMimeType responseJsonSchema';

export function googleRoutes(service) {
  const post = (provider, path, read) => ({
    method: 'POST',
    path: new RegExp(`${path}$`),
    provider,
    handle: ({ match, ...request }) => read({ ...request, model: match[1] }),
  });
  const generate = (request) => service.generate(readGeneration(request));
  const embed = (fields, texts, format) => (request) => {
    allowOnly(request.body, fields);
    return service.embed({
      ...request,
      texts: texts(request.body),
      format: ({ vectors }) => format(vectors.map((values) => ({ values }))),
    });
  };
  return [
    post('gemini', `${GEMINI_MODEL}:generateContent`, generate),
    post('vertex', `${VERTEX_MODEL}:generateContent`, generate),
    post(
      'gemini',
      `${GEMINI_MODEL}:batchEmbedContents`,
      embed(
        'requests',
        ({ requests }) => requests.map(({ content }) => textOf(content)),
        (embeddings) => ({ embeddings }),
      ),
    ),
    post(
      'vertex',
      `${VERTEX_MODEL}:predict`,
      embed(
        'instances parameters',
        ({ instances }) => instances.map(({ content }) => content),
        (all) => ({ predictions: all.map((embeddings) => ({ embeddings })) }),
      ),
    ),
    post(
      'vertex',
      `${VERTEX_MODEL}:embedContent`,
      embed(
        'content embedContentConfig',
        ({ content }) => [textOf(content)],
        ([embedding]) => ({ embedding }),
      ),
    ),
    {
      method: 'GET',
      path: /^\/v1beta\/models$/,
      provider: 'gemini',
      handle: () => ({
        models: service.models.map((name) => ({
          name: `models/${name}`,
          supportedGenerationMethods: [name.includes('embed') ? 'embedContent' : 'generateContent'],
        })),
      }),
    },
    {
      method: 'GET',
      path: /^\/v1beta1\/publishers\/google\/models$/,
      provider: 'vertex',
      handle: () => ({
        publisherModels: service.models.map((name) => ({
          name: `publishers/google/models/${name}`,
        })),
      }),
    },
  ];
}

function textOf(content) {
  allowOnly(content, 'role parts');
  for (const part of content.parts) allowOnly(part, 'text');
  return content.parts.map(({ text }) => text).join('');
}

function readGeneration(request) {
  const { contents, systemInstruction, generationConfig: config, tools } = request.body;
  allowOnly(request.body, 'contents systemInstruction generationConfig tools');
  allowOnly(config, SETTINGS);
  allowOnly(config?.thinkingConfig, 'thinkingLevel thinkingBudget');
  const schema = config?.responseJsonSchema;
  expect(!schema || config.responseMimeType === 'application/json', 'a schema with no MIME type');
  const messages = contents.map((content) => {
    expect(['user', 'model'].includes(content.role), `unknown role "${content.role}"`);
    return { role: content.role === 'user' ? 'user' : 'assistant', text: textOf(content) };
  });
  const declared = tools?.[0].functionDeclarations.map(({ parametersJsonSchema, ...tool }) => {
    allowOnly(tool, 'name description');
    return { ...tool, parameters: parametersJsonSchema };
  });
  const system = systemInstruction && textOf(systemInstruction);
  return { ...request, system, messages, schema, tools: declared, format };
}

function format({ text, toolCalls = [], tokens, fault }) {
  const usageMetadata = {
    promptTokenCount: tokens.input,
    candidatesTokenCount: tokens.output,
    thoughtsTokenCount: tokens.thinking,
  };
  if (fault === 'blocked') return { promptFeedback: { blockReason: 'SAFETY' }, usageMetadata };
  const parts = [
    ...(tokens.thinking ? [{ text: 'Let me think.', thought: true }] : []),
    ...(text ? [{ text }] : []),
    ...toolCalls.map((call) => ({ functionCall: { name: call.name, args: call.arguments } })),
  ];
  const finishReason = fault === 'max-tokens' ? 'MAX_TOKENS' : 'STOP';
  return { candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata };
}
