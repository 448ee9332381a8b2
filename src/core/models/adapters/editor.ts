import { problemError } from '../../problem.js';
import { CallError } from '../call-error.js';
import type { Destination } from '../destination.js';
import type { EditorModels } from '../types.js';
import type { Adapter } from './adapter.js';

export function editorAdapter({ provider, model }: Destination, models: EditorModels): Adapter {
  const doomed = (code: string, message: string) =>
    problemError(code, message, { subject: provider });
  return {
    async generate(request, signal) {
      const reply = await models.generate(request, signal);
      if (!('error' in reply)) {
        const { tokens, ...value } = reply;
        return { value, tokens };
      }
      const said = `vscode/${model}: ${reply.message.replace(/\.$/, '')}`;
      switch (reply.error) {
        case 'not-found':
          throw doomed('unknown-model', `${said}. Pick a model with "Evalpad: Select Judge".`);
        case 'no-permission':
          throw doomed('no-permission', `${said}. Allow Evalpad to use the model, and run again.`);
        // The editor's word for a quota that is used up.
        case 'blocked':
          throw new CallError('throttled', said);
        case 'other':
          throw new CallError(/rate.?limit/i.test(said) ? 'throttled' : 'refused', said);
      }
    },
    batchSize: 1,
    embed() {
      const message = 'The editor offers no embeddings. Name a model of another provider.';
      return Promise.reject(doomed('unknown-model', message));
    },
    list: () => models.list(),
  };
}
