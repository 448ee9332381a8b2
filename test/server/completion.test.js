import assert from 'node:assert/strict';
import { complete } from '../../src/server/features/completion.js';
import { open } from './marked.js';

const EVAL = 'all.eval.yaml';
const header = (keys) => `---\n${keys}\n---\n{prompt} {response}`;

async function offers(marked, name, options) {
  const { analysis, cursor, project, apply } = await open(marked, name, options);
  const items = await complete(analysis, cursor, project.listFiles);
  const labels = items.map(({ label }) => label);
  const accept = (label) => {
    assert.ok(labels.includes(label), `Offered: ${labels.join(', ')}`);
    return apply([items[labels.indexOf(label)].textEdit]);
  };
  return { items, labels, accept };
}

describe('completion', () => {
  for (const [marked, label, expected, name] of [
    ['Say {|', 'response', 'Say {response}'],
    ['Say {re|}', 'response', 'Say {response}'],
    ['Say {{ re|', 'response', 'Say {{ response }}'],
    ['Say <re|spones> now', 'response', 'Say <response> now'],
    ['😀\r\n<|', 'ground_truth', '😀\r\n<ground_truth>'],
    ['{meta.|}', 'meta.topic', '{meta.topic}'],
    ['---\nmodel: a/b\n---\n{|', 'prompt', '---\nmodel: a/b\n---\n{prompt}', 'c.candidate.md'],
    [header('name: a\nsc|\nbest: low'), 'scale', header('name: a\nscale: \nbest: low')],
    [header('|'), 'judge', header('judge: ')],
    [header('sc|: [1]'), 'scale', header('scale: [1]')],
    [header('best: |'), 'low', header('best: low')],
    [header('flip_enabled: f|'), 'false', header('flip_enabled: false')],
    [header('generation_config:\n  |'), 'seed', header('generation_config:\n  seed: ')],
    [header('column_mapping: { | }'), 'response', header('column_mapping: { response:  }')],
    [
      header('column_mapping:\n  response: G|'),
      'Ground Truth',
      header('column_mapping:\n  response: Ground Truth'),
    ],
    [
      header('column_mapping: { response: meta.| }'),
      'meta.topic',
      header('column_mapping: { response: meta.topic }'),
    ],
    [header('dataset: |'), 'data/', header('dataset: data/')],
    [header('dataset: data/|'), 'data/more.csv', header('dataset: data/more.csv')],
    ['|', 'metrics', 'metrics: ', EVAL],
    ['metrics:\n  - fl|', 'fluency', 'metrics:\n  - fluency', EVAL],
    ['metrics: [bleu, ./|]', './calm.metric.md', 'metrics: [bleu, ./calm.metric.md]', EVAL],
    ['metrics:\n  - { metric: | }', 'chrf', 'metrics:\n  - { metric: chrf }', EVAL],
    [
      'metrics:\n  - metric: bleu\n    |',
      'tokenizer',
      'metrics:\n  - metric: bleu\n    tokenizer: ',
      EVAL,
    ],
    [
      'metrics: [{ metric: bleu, tokenizer: | }]',
      '13a',
      'metrics: [{ metric: bleu, tokenizer: 13a }]',
      EVAL,
    ],
    ['metrics: [{ metric: fluency, | }]', 'judge', 'metrics: [{ metric: fluency, judge:  }]', EVAL],
    ['baseline: |', './terse.candidate.md', 'baseline: ./terse.candidate.md', EVAL],
    [
      'metrics: [bleu]\nthresholds:\n  |',
      'bleu/corpus',
      'metrics: [bleu]\nthresholds:\n  bleu/corpus: ',
      EVAL,
    ],
  ]) {
    it(`offers ${label} at ${JSON.stringify(marked)}`, async () => {
      assert.equal((await offers(marked, name)).accept(label), expected);
    });
  }

  it('shows a sample of each column', async () => {
    const { items } = await offers('{|');
    assert.deepEqual(
      items.slice(0, 2).map(({ detail }) => detail),
      ['Hi', 'Hello'],
    );
  });

  it('quotes a column that YAML would misread', async () => {
    const files = { 'rows.jsonl': '{"a, b": 1, "2024": 2}' };
    const { accept } = await offers(header('column_mapping: { response: | }'), undefined, {
      files,
    });
    assert.equal(accept('a, b'), header('column_mapping: { response: "a, b" }'));
    assert.equal(accept('2024'), header('column_mapping: { response: "2024" }'));
  });

  it('offers the standard columns when no dataset is chosen', async () => {
    const { labels } = await offers('{|', undefined, { state: { selectedDataset: undefined } });
    assert.ok(labels.includes('baseline_model_response'));
  });

  it('leaves out a key that is there', async () => {
    assert.ok(!(await offers(header('name: a\n|'))).labels.includes('name'));
  });

  for (const marked of [
    'plain wo|rds',
    '\\{|',
    'a < |',
    header('# a comment |'),
    header('instruction: Be |'),
  ]) {
    it(`offers nothing at ${JSON.stringify(marked)}`, async () =>
      assert.deepEqual((await offers(marked)).labels, []));
  }
});
