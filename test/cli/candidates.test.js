import assert from 'node:assert/strict';
import { jsonl } from '../support/scratch.js';
import { choice, metricFile, responses, useProjects, verdict } from './project.js';

const candidate = (template, keys = '') => `---\nmodel: local/writer\n${keys}\n---\n${template}\n`;
const judgeCalls = (calls) => calls.filter(({ model }) => model === 'judge');

describe('candidates', () => {
  const project = useProjects();

  it("are judged on the generated text and the rendered prompt, whatever the dataset's columns hold", async () => {
    const { run } = await project(
      {
        'rows.jsonl': jsonl([
          { prompt: 'stale', response: 'stale', prediction: 'stale', topic: 'tea' },
        ]),
        'c.candidate.md': candidate(
          'Describe <topic>',
          'dataset: rows.jsonl\nmetrics: [./m.metric.md]',
        ),
        'm.metric.md': metricFile('', 'Asked: <prompt> Got: <response> Also: <prediction>'),
      },
      { reply: ({ model }) => (model === 'judge' ? verdict(4) : 'Hot leaves.') },
    );
    const { calls, rows } = await run('c.candidate.md');
    assert.match(
      judgeCalls(calls)[0].prompt,
      /^Asked: Describe tea\s+Got: Hot leaves\. Also: Hot leaves\./,
    );
    assert.deepEqual([rows[0].response, rows[0]['response/output_tokens']], ['Hot leaves.', 5]);
  });

  it('meet one baseline in a pair, with neither wording shown to the judge', async () => {
    const reply = ({ model, prompt }) => {
      if (model !== 'judge')
        return prompt.startsWith('WARMLY') ? 'good one' : `plain ${prompt.length}`;
      if (!prompt.includes('good one')) return choice('SAME');
      return choice(prompt.indexOf('good one') < prompt.indexOf('plain ') ? 'A' : 'B');
    };
    const { run, command } = await project(
      {
        'rows.csv': 'topic\ntea\nrain\n',
        'warm.candidate.md': candidate('WARMLY describe <topic>'),
        'terse.candidate.md': candidate('TERSELY describe <topic>'),
        'now.candidate.md': candidate('NOW describe <topic>'),
        'a.eval.yaml': `dataset: rows.csv
candidates: [./warm.candidate.md, ./terse.candidate.md]
baseline: ./now.candidate.md
metrics: [pairwise_fluency]
sampling_count: 2
judge: local/judge`,
      },
      { reply },
    );
    assert.match((await command('run', 'a.eval.yaml', '--dry-run')).stdout, /^up to 14 new calls/);
    const { runs, calls } = await run('a.eval.yaml');
    const winRate = (it) => it.summary_metrics['pairwise_fluency/candidate_model_win_rate'];
    assert.deepEqual(
      runs.map((it) => [it.candidate, winRate(it)]),
      [
        ['warm', 1],
        ['terse', 0],
      ],
    );
    assert.equal(calls.length - judgeCalls(calls).length, 6);
    for (const { prompt } of judgeCalls(calls)) {
      assert.match(prompt, /\b(tea|rain)\b/);
      assert.doesNotMatch(prompt, /WARMLY|TERSELY|NOW describe/);
    }
  });

  it('are never judged where generation failed', async () => {
    const reply = ({ model, prompt }) =>
      model === 'judge' ? verdict(4) : prompt.includes('1') ? { fault: 'max-tokens' } : 'Fine.';
    const { run } = await project(
      { 'rows.jsonl': jsonl(responses(2)), 'm.metric.md': metricFile() },
      { reply },
    );
    const { rows, calls, status } = await run('m.metric.md', '--model', 'local/writer');
    assert.deepEqual([status, judgeCalls(calls).length, rows[1].response], [3, 1, null]);
    assert.match(rows[1]['m/error'], /^No response: .*max_output_tokens/);
  });

  it('continue each conversation of a chat log when only a model is given', async () => {
    const turns = ['Hi', 'Hello', 'Rain?', 'Old answer'].map((content, i) => ({
      role: i % 2 ? 'assistant' : 'user',
      content,
    }));
    const rows = jsonl([{ messages: turns }, { messages: turns.slice(0, 2) }]);
    const { run } = await project({ 'rows.jsonl': rows, 'm.metric.md': metricFile() });
    const { calls } = await run('m.metric.md', '--model', 'local/writer', '--concurrency', '1');
    const asked = calls.filter(({ model }) => model === 'writer');
    assert.deepEqual(
      asked.map(({ messages }) => messages.map(({ text }) => text)),
      [['Hi', 'Hello', 'Rain?'], ['Hi']],
    );
  });

  it('are judged as their responses arrive', async () => {
    const { run } = await project(
      { 'rows.jsonl': jsonl(responses(20)), 'm.metric.md': metricFile() },
      { reply: ({ model, prompt }) => (model === 'judge' ? verdict(4) : prompt) },
    );
    const { calls } = await run('m.metric.md', '--model', 'local/writer', '--concurrency', '1');
    assert.ok(calls.findIndex(({ model }) => model === 'judge') < 5);
  });

  it('send a chat log as real turns, and their tool calls reach the tool metrics', async () => {
    const call = { name: 'weather', arguments: { city: 'Oslo' } };
    const chat = [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Hi' },
      { role: 'assistant', content: 'Hello' },
      { role: 'user', content: 'Rain in Oslo?' },
    ];
    const keys =
      'dataset: rows.jsonl\nmetrics: [tool_parameter_kv_match]\ntools: [{ name: weather }]';
    const { run } = await project(
      {
        'rows.jsonl': jsonl([{ input: chat, reference: { tool_calls: [call] } }]),
        'c.candidate.md': candidate('{input}', keys),
      },
      { reply: () => ({ text: '', toolCalls: [call] }) },
    );
    const { calls, figures } = await run('c.candidate.md');
    assert.equal(calls[0].system, 'Be brief.');
    assert.deepEqual(
      calls[0].messages.map(({ role }) => role),
      ['user', 'assistant', 'user'],
    );
    assert.equal(figures['tool_parameter_kv_match/mean'], 1);
  });
});
