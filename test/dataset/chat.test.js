import assert from 'node:assert/strict';
import Papa from 'papaparse';
import { chatMessages, transcript } from '../../src/core/dataset/chat.js';
import { jsonl } from '../support/scratch.js';
import { cellsOf, rowsOf } from './support.js';

const say = (role, content) => ({ role, content });
const messages = [
  say('system', 'Be brief.'),
  say('user', 'Hi'),
  say('assistant', 'Hello'),
  say('user', [{ type: 'text', text: 'Why?' }]),
  say('assistant', 'Because.'),
];
const openAiCall = {
  ...say('assistant', null),
  tool_calls: [{ type: 'function', function: { name: 'weather', arguments: '{"city":"Oslo"}' } }],
};
const geminiCall = {
  role: 'model',
  parts: [{ functionCall: { name: 'weather', args: { city: 'Oslo' } } }],
};
const trajectory = [{ tool_name: 'weather', tool_input: { city: 'Oslo' } }];

const read = async (cells) => (await rowsOf('a.jsonl', jsonl([cells])))[0];

describe('chat logs', () => {
  const holders = {
    messages: { messages },
    'conversation.messages': { conversation: { messages } },
    'log.messages': { log: JSON.stringify({ messages }) },
    Messages: { Messages: JSON.stringify(messages) },
  };
  for (const [from, cells] of Object.entries(holders)) {
    it(`supply the last exchange from ${from}`, async () => {
      const row = await read(cells);
      const history = messages.slice(0, 3);
      assert.deepEqual(row.cells, { ...cells, history, prompt: 'Why?', response: 'Because.' });
      assert.deepEqual(row.derived, { from, columns: ['history', 'prompt', 'response'] });
    });
  }

  it('are read from a CSV cell', async () => {
    const [cells] = await cellsOf('a.csv', Papa.unparse([{ messages: JSON.stringify(messages) }]));
    assert.equal(cells.response, 'Because.');
  });

  it("are read in Gemini's shape, without the model's thoughts", async () => {
    const reply = { role: 'model', parts: [{ text: 'Hmm', thought: true }, { text: 'Hello' }] };
    const { cells } = await read({ contents: [{ parts: [{ text: 'Hi' }] }, reply] });
    assert.deepEqual([cells.history, cells.prompt, cells.response], ['', 'Hi', 'Hello']);
  });

  it("never replace or shadow the row's own columns", async () => {
    const { cells, derived } = await read({ messages, Prompt: 'mine', prediction: null });
    assert.deepEqual(derived.columns, ['history']);
    assert.equal(cells.Prompt, 'mine');
  });

  it('give no response when the user spoke last', async () => {
    const { derived } = await read({ messages: messages.slice(0, 4) });
    assert.deepEqual(derived.columns, ['history', 'prompt']);
  });

  it('keep the tool calls of the last message in the response', async () => {
    for (const call of [openAiCall, geminiCall]) {
      const { cells } = await read({ messages: [say('user', 'Cold?'), call] });
      const tool_calls = [{ name: 'weather', arguments: { city: 'Oslo' } }];
      assert.deepEqual(cells.response, { content: '', tool_calls });
      assert.deepEqual(cells.predicted_trajectory, trajectory);
    }
  });

  it("do not take a tool's result for the user's prompt", async () => {
    const result = { role: 'user', parts: [{ functionResponse: { response: { degrees: 2 } } }] };
    const contents = [say('user', 'Cold?'), geminiCall, result, say('model', 'Yes.')];
    const { cells } = await read({ contents });
    assert.deepEqual([cells.prompt, cells.response], ['Cold?', 'Yes.']);
    assert.deepEqual(cells.predicted_trajectory, trajectory);
  });

  it('give an empty trajectory where calls were expected and none was made', async () => {
    const { cells } = await read({ messages, reference_trajectory: trajectory });
    assert.deepEqual(cells.predicted_trajectory, []);
  });

  it('read as a transcript, with pictures named and not spelled out', () => {
    const picture = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
    const log = [say('user', [{ text: 'See' }, picture]), openAiCall, say('tool', '2')];
    assert.equal(
      transcript(chatMessages(JSON.stringify(log))),
      'User: See\n[image_url]\nAssistant: [calls weather({"city":"Oslo"})]\nTool: 2',
    );
  });

  it('are not seen in other lists', async () => {
    for (const cell of [[], ['a'], [say('chef', 'x')], [{ role: 'user' }], [null], 'text', 7]) {
      assert.equal(chatMessages(cell), undefined);
      assert.equal((await read({ messages: cell })).derived, undefined);
    }
  });
});
