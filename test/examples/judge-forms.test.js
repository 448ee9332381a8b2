// Each way in which Vertex AI's guide defines a judge, through the built command.
import assert from 'node:assert/strict';
import { useProjects } from '../cli/project.js';
import { jsonl } from '../support/scratch.js';
import { PROJECT } from '../support/stand-in.js';
import { generousReply } from './generous-reply.js';

const row = {
  history: [
    { role: 'user', content: 'I ride to work.' },
    { role: 'assistant', content: 'How far?' },
  ],
  prompt: 'Which tyres?',
  response: 'Wide slicks.',
  baseline_model_response: 'Any will do.',
};

describe('ways to define a judge', () => {
  const open = useProjects();

  async function run(files, { reply = generousReply, rows = [row], args = [] } = {}) {
    const project = await open({ ...files, 'rows.jsonl': jsonl(rows) }, { reply });
    const [file] = Object.keys(files);
    const { status, stderr, figures, calls } = await project.run(
      file,
      '--dataset',
      'rows.jsonl',
      ...args,
    );
    assert.equal(status, 0, stderr);
    return { summary: figures, requests: calls };
  }

  const metric = (text, options) => run({ 'm.metric.md': text }, options);

  it('a predefined name, on responses that a model generates, with pacing', async () => {
    const { summary, requests } = await run(
      { 'a.eval.yaml': 'metrics: [fluency]\nqps: 100\nretry_timeout: 30\nexperiment: tyres' },
      { rows: [{ prompt: row.prompt }], args: ['--model', 'local/writer'] },
    );
    assert.equal(summary['fluency/mean'], 5);
    assert.equal(requests.length, 1 + 4);
    assert.match(requests.at(-1).prompt, /Which tyres\?[^]*We will put it right/);
  });

  it('two criteria and a rubric from -1 to 1', async () => {
    const { summary, requests } = await metric(
      `---
criteria: { smooth: It reads without a stumble., playful: It raises a smile. }
rating_rubric: { "1": Both hold., "0": One holds., "-1": Neither holds. }
input_variables: [prompt]
---`,
      { reply: () => '{"score":-1}' },
    );
    assert.equal(summary['m/mean'], -1);
    assert.deepEqual(requests[0].schema.properties.score.enum, [-1, 0, 1]);
    assert.match(
      requests[0].prompt,
      /raises a smile[^]*Neither holds[^]*Which tyres[^]*Wide slicks/,
    );
  });

  it('a guided pair with every optional field', async () => {
    const { summary, requests } = await metric(`---
kind: pairwise
instruction: Act as a mechanic.
metric_definition: Advice worth paying for.
criteria: { specific: It names a product. }
rating_rubric: { A: The first is better., SAME: No difference., B: The second is better. }
evaluation_steps: { Step 1: Read both. }
few_shot_examples: [Naming a width beats naming none.]
---`);
    assert.equal(summary['m/tie_rate'], 1);
    assert.match(requests[0].prompt, /mechanic[^]*worth paying[^]*Read both[^]*Naming a width/);
  });

  it('a pasted multi-turn template', async () => {
    const { summary, requests } = await metric(
      'Grade the last turn from 1 to 5.\n# Before\n{history}\n# Asked\n{prompt}\n# Said\n{response}',
      { reply: () => '{"score":4}' },
    );
    assert.equal(summary['m/mean'], 4);
    assert.match(requests[0].prompt, /I ride to work\.\s+assistant: How far\?/i);
  });

  it('one French sentence on a range, with a system instruction and six samples', async () => {
    const scores = [0, 0.2, 0.4, 0.6, 0.8, 1];
    const { summary, requests } = await metric(
      `---
scale: { min: 0, max: 1 }
system_instruction: Tu relis des textes.
sampling_count: 6
---
Cette phrase se lit-elle bien ? {response}`,
      { reply: () => `{"score":${scores.pop()}}` },
    );
    assert.equal(summary['m/mean'].toFixed(6), '0.500000');
    assert.deepEqual(
      requests.map(({ system }) => system),
      Array(6).fill('Tu relis des textes.'),
    );
  });

  it('a flipped pair that reads candidate_model_response', async () => {
    const { summary } = await metric(
      'Which is more useful?\n### Response A\n{baseline_model_response}\n### Response B\n{candidate_model_response}',
      { reply: ({ prompt }) => (prompt.includes('A\nWide slicks') ? '[[A]]' : '[[B]]') },
    );
    assert.equal(summary['m/candidate_model_win_rate'], 1);
    assert.equal(summary['m/position_consistency'], 1);
  });

  it('a tuned endpoint as the judge', async () => {
    const endpoint = `projects/${PROJECT}/locations/us-central1/endpoints/123`;
    const { summary, requests } = await metric(
      `---\njudge: vertex/${endpoint}\nscale: [0, 1]\n---\nIs this sound advice? {response}`,
    );
    assert.equal(summary['m/mean'], 1);
    assert.match(requests[0].model, /123$/);
  });

  it('a pass mark that the code applies, whatever the judge says', async () => {
    const { summary } = await metric(
      '---\nscale: [1, 2, 3]\npass: ">= 3"\n---\nGrade: {response}',
      {
        reply: () => '{"score":1,"pass":true}',
      },
    );
    assert.equal(summary['m/pass_rate'], 0);
  });
});
