import {
  CancellationTokenSource,
  LanguageModelChatMessage,
  LanguageModelError,
  LanguageModelTextPart,
  LanguageModelToolCallPart,
  lm,
  type LanguageModelChat,
} from 'vscode';
import type { Cells } from '../../core/dataset/types.js';
import type { EditorModels, EditorReply, ModelRequest, ToolCall } from '../../core/models/types.js';
import { messageOf } from '../../core/problem.js';

const ERRORS = new Map([
  ['NotFound', 'not-found'],
  ['NoPermissions', 'no-permission'],
  ['Blocked', 'blocked'],
] as const);

const nameOf = (model: LanguageModelChat) => `${model.vendor}/${model.id}`;

/** `vendor/id` names one model; its id or its family alone will do as well. */
async function findModel(name: string): Promise<LanguageModelChat | undefined> {
  const models = await lm.selectChatModels();
  return (
    models.find((model) => nameOf(model) === name) ??
    models.find((model) => model.id === name) ??
    models.find((model) => model.family === name)
  );
}

async function ask(
  model: LanguageModelChat,
  { system, messages, config, tools }: ModelRequest,
  { token }: CancellationTokenSource,
): Promise<EditorReply> {
  // The API has no system role, so the instruction leads as a turn of its own.
  const turns = system ? [{ role: 'user', text: system }, ...messages] : messages;
  const response = await model.sendRequest(
    turns.map(({ role, text }) =>
      role === 'user'
        ? LanguageModelChatMessage.User(text)
        : LanguageModelChatMessage.Assistant(text),
    ),
    {
      justification: 'Evalpad sends rows of your dataset to this model to evaluate them.',
      modelOptions: config,
      tools: tools?.map(({ name, description = '', parameters }) => ({
        name,
        description,
        inputSchema: parameters,
      })),
    },
    token,
  );
  let text = '';
  const toolCalls: ToolCall[] = [];
  for await (const part of response.stream) {
    if (part instanceof LanguageModelTextPart) text += part.value;
    if (part instanceof LanguageModelToolCallPart) {
      toolCalls.push({ name: part.name, arguments: part.input as Cells });
    }
  }
  const [input, output] = await Promise.all([
    model.countTokens(turns.map((turn) => turn.text).join('\n'), token),
    model.countTokens(text, token),
  ]);
  return { text, tokens: { input, output, thinking: 0 }, ...(toolCalls.length && { toolCalls }) };
}

export const editorModels: EditorModels = {
  list: async () => (await lm.selectChatModels()).map(nameOf),

  async generate(request, signal) {
    const cancellation = new CancellationTokenSource();
    signal.addEventListener('abort', () => cancellation.cancel());
    try {
      const name = request.model.slice(request.model.indexOf('/') + 1);
      const model = await findModel(name);
      if (!model) return { error: 'not-found', message: `The editor has no model named ${name}.` };
      signal.throwIfAborted();
      const reply = await ask(model, request, cancellation);
      // A cancelled stream just ends, and half a reply must not be stored as a whole one.
      signal.throwIfAborted();
      return reply;
    } catch (error) {
      signal.throwIfAborted();
      const code = error instanceof LanguageModelError ? error.code : '';
      return { error: ERRORS.get(code as never) ?? 'other', message: messageOf(error) };
    } finally {
      cancellation.dispose();
    }
  },
};
