const vscode = require('vscode');

const MODEL = {
  id: 'judge-1',
  name: 'Judge',
  family: 'judge',
  version: '1',
  maxInputTokens: 10_000,
  maxOutputTokens: 1000,
  capabilities: {},
};

/** A test sets `script.reply` to a function from the messages to the reply's parts. */
exports.activate = (context) => {
  const script = {};
  const provider = {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: async (_model, text) => text.split(/\s+/).length,
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      const texts = messages.map(({ content }) => content.map(({ value }) => value).join(''));
      for await (const part of script.reply(texts)) {
        progress.report(new vscode.LanguageModelTextPart(part));
      }
    },
  };
  context.subscriptions.push(vscode.lm.registerLanguageModelChatProvider('scripted', provider));
  return script;
};
