// The OpenAI-compatible wire format, under /PROVIDER/v1 so that each provider's key is checked.
import { allowOnly, expect } from './stand-in-parts.js';

const FIELDS =
  'model messages temperature top_p top_k max_tokens max_completion_tokens seed stop presence_penalty frequency_penalty reasoning_effort response_format tools';

export function openAiRoutes(service) {
  const route = (method, path, handle) => ({
    method,
    path: new RegExp(`^/(?<provider>\\w+)/v1/${path}$`),
    handle,
  });
  return [
    route('POST', 'chat/completions', (request) => service.generate(readGeneration(request))),
    route('POST', 'embeddings', (request) => {
      const { model, input } = request.body;
      allowOnly(request.body, 'model input encoding_format');
      const format = ({ vectors }) => ({
        data: vectors.map((embedding, index) => ({ index, embedding })),
        usage: { prompt_tokens: input.length },
      });
      return service.embed({ ...request, model, texts: input, format });
    }),
    route('GET', 'models', () => ({ object: 'list', data: service.models.map((id) => ({ id })) })),
  ];
}

function readGeneration(request) {
  const { model, response_format: responseFormat, tools } = request.body;
  allowOnly(request.body, FIELDS);
  allowOnly(responseFormat?.json_schema, 'name strict schema');
  const all = request.body.messages.map((message) => {
    allowOnly(message, 'role content');
    expect(
      ['system', 'user', 'assistant'].includes(message.role),
      `unknown role "${message.role}"`,
    );
    return { role: message.role, text: message.content };
  });
  return {
    ...request,
    model,
    system: all.find(({ role }) => role === 'system')?.text,
    messages: all.filter(({ role }) => role !== 'system'),
    schema: responseFormat?.json_schema.schema,
    tools: tools?.map((tool) => tool.function),
    format,
  };
}

function format({ text = null, toolCalls, tokens, fault }) {
  const calls = toolCalls?.map(({ name, arguments: given }, index) => ({
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
  }));
  const reason = { blocked: 'content_filter', 'max-tokens': 'length' }[fault];
  return {
    choices: [
      {
        message: { role: 'assistant', content: text, tool_calls: calls },
        finish_reason: reason ?? (calls ? 'tool_calls' : 'stop'),
      },
    ],
    usage: {
      prompt_tokens: tokens.input,
      completion_tokens: tokens.output + tokens.thinking,
      completion_tokens_details: { reasoning_tokens: tokens.thinking },
    },
  };
}
