// Bundling changes how libraries load, so each SDK is also tried from the build.
import assert from 'node:assert/strict';
import { evalpad } from '../support/command.js';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { closeAfterEach, standIn } from './support.js';

describe('providers in the built command', () => {
  closeAfterEach();

  for (const provider of ['gemini', 'vertex', 'openai']) {
    it(`judges with ${provider}/, then from the cache with no key and no server`, async () => {
      const server = await standIn({ reply: () => '{"explanation":"Clear.","score":4}' });
      const cwd = scratchFolder({ 'rows.jsonl': jsonl([{ prompt: 'Hi', response: 'Hello' }]) });
      const args = [
        'run',
        'rows.jsonl',
        '--metric',
        'fluency',
        '--judge',
        `${provider}/m`,
        '--json',
      ];
      async function callsWith(more) {
        const { stdout, stderr } = await evalpad(args, { cwd, env: { ...server.env, ...more } });
        assert.doesNotMatch(stderr, /warning|experimental/i);
        assert.ok(stdout, stderr);
        const [run] = JSON.parse(stdout).runs;
        assert.equal(run.summary_metrics['fluency/mean'], 4);
        return run.usage.calls;
      }
      const deadProxy = { HTTP_PROXY: 'http://127.0.0.1:1' };
      // The SDKs would print that there are two Google keys, in the middle of the JSON.
      assert.equal(
        await callsWith({ ...deadProxy, NO_PROXY: '127.0.0.1', GOOGLE_API_KEY: 'b' }),
        4,
      );
      const noKeys = { GEMINI_API_KEY: '', OPENAI_API_KEY: '', GOOGLE_CLOUD_PROJECT: '' };
      assert.equal(await callsWith({ ...deadProxy, ...noKeys }), 0);
    });
  }
});
