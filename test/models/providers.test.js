import assert from 'node:assert/strict';
import { ask, clientFor, closeAfterEach, standIn } from './support.js';

const schema = {
  type: 'object',
  properties: { score: { type: 'integer', enum: [4, 5] } },
  required: ['score'],
};

for (const provider of ['gemini', 'vertex', 'openai', 'ollama', 'local']) {
  describe(`the ${provider}/ provider`, () => {
    closeAfterEach();
    const model = `${provider}/some-model`;

    it('sends the system instruction, the turns and the schema', async () => {
      const server = await standIn();
      const { generate } = await clientFor(server.env);
      const messages = ['user', 'assistant', 'user'].map((role, n) => ({ role, text: `é${n}` }));
      const { value } = await generate(ask(model, '', { system: 'Be fair.', messages, schema }));
      assert.equal(value.text, '{"score":4}');
      const [request] = server.requests;
      assert.equal(request.provider, provider);
      assert.equal(request.model, 'some-model');
      assert.equal(request.system, 'Be fair.');
      assert.deepEqual(request.messages, messages);
      assert.deepEqual(request.schema.properties, schema.properties);
    });

    it('counts thinking as output, and keeps it out of the text', async () => {
      const tokens = { input: 7, output: 20, thinking: 900 };
      const server = await standIn({ reply: () => ({ text: 'Yes', tokens }) });
      const { generate, usage } = await clientFor(server.env);
      assert.equal((await generate(ask(model))).value.text, 'Yes');
      assert.deepEqual(usage, {
        calls: 1,
        cache_hits: 0,
        input_tokens: 7,
        output_tokens: 920,
        thinking_tokens: 900,
      });
    });

    it('declares tools and reads their calls', async () => {
      const tools = [{ name: 'book', description: 'Books.', parameters: schema }];
      const toolCalls = [{ name: 'book', arguments: { score: 5 } }];
      const server = await standIn({ reply: () => ({ toolCalls }) });
      const { generate } = await clientFor(server.env);
      const { value } = await generate(ask(model, 'Go', { tools }));
      assert.deepEqual([value.text, value.toolCalls], ['', toolCalls]);
      assert.deepEqual(server.requests[0].tools, tools);
    });

    it('fails a blocked or cut reply alone, and stores neither', async () => {
      const server = await standIn({ reply: ({ prompt }) => ({ fault: prompt }) });
      const { client, generate, usage } = await clientFor(server.env);
      assert.match((await generate(ask(model, 'blocked'))).failure, /blocked/);
      const { failure } = await generate(ask(model, 'max-tokens'));
      assert.match(failure, /cut short.*max_output_tokens/);
      assert.equal(client.cached(ask(model, 'blocked')), undefined);
      assert.equal(client.cached(ask(model, 'max-tokens')), undefined);
      assert.equal(usage.input_tokens, 20);
    });

    it('makes one request for each try, so nothing retries twice', async () => {
      const server = await standIn({ reply: () => ({ fault: 500 }) });
      const { generate } = await clientFor(server.env, { pacing: { retryTimeout: 0 } });
      await assert.rejects(generate(ask(model)), /answered 500/);
      assert.equal(server.requests.length, 1);
    });

    it('embeds texts in one batch, and stores each alone', async () => {
      const server = await standIn({ embed: (text) => [text.length, 1] });
      const { client, embed } = await clientFor(server.env);
      const results = await Promise.all(['a', 'bb', 'a'].map((text) => embed(model, text)));
      assert.deepEqual(
        results.map(({ value }) => value[0]),
        [1, 2, 1],
      );
      assert.ok(client.isEmbedded(model, 'bb') && !client.isEmbedded(model, 'ccc'));
      await Promise.all(['bb', 'ccc'].map((text) => embed(model, text)));
      assert.deepEqual(
        server.requests.map(({ texts }) => texts),
        [['a', 'bb'], ['ccc']],
      );
    });
  });
}
