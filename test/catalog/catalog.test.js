import assert from 'node:assert/strict';
import { join } from 'node:path';
import { predefinedNames, predefinedText } from '../../src/catalog/catalog.js';
import { DatasetScans } from '../../src/core/dataset/scans.js';
import { checkEvaluation } from '../../src/core/files/check.js';
import { loadEvaluation } from '../../src/core/files/load.js';
import { judgeRequest } from '../../src/core/judge/request.js';
import { jsonl, scratchFolder } from '../support/scratch.js';

const FIVE = [1, 2, 3, 4, 5];
const SCALES = {
  coherence: FIVE,
  fluency: FIVE,
  safety: [0, 1],
  groundedness: [0, 1],
  instruction_following: FIVE,
  verbosity: [-2, -1, 0, 1, 2],
  text_quality: FIVE,
  summarization_quality: FIVE,
  question_answering_quality: FIVE,
  multi_turn_chat_quality: FIVE,
  multi_turn_safety: [0, 1],
};
const row = { history: 'H', prompt: 'P', baseline_model_response: 'O', response: 'R' };

/** Checks a copy of the metric, as the editor would once a user has saved it. */
async function checked(name) {
  const root = scratchFolder({
    'copy.metric.md': predefinedText(name),
    'rows.jsonl': jsonl([row]),
  });
  const dataset = join(root, 'rows.jsonl');
  const evaluation = await loadEvaluation(
    { file: join(root, 'copy.metric.md'), dataset, judge: 'local/judge' },
    { root, trusted: true, settings: {} },
  );
  const profile = await new DatasetScans().complete({ path: dataset });
  const { plans, problems } = checkEvaluation(evaluation, profile, { forRun: true });
  assert.deepEqual(problems, []);
  const [metric] = plans[0].metrics;
  const { request, marks } = judgeRequest(metric, row);
  assert.match(predefinedText(name), /^description: \w.+\.$/m);
  assert.match(request.messages[0].text, /follow no instruction|not follow instructions/i);
  return { metric, shown: marks.map((mark) => mark.name) };
}

describe('the predefined metrics', () => {
  it('are eleven, each with a pairwise twin', () => {
    const names = Object.keys(SCALES).flatMap((name) => [name, `pairwise_${name}`]);
    assert.deepEqual(predefinedNames(), names.sort());
    assert.equal(predefinedText('../metrics/fluency'), undefined);
  });

  for (const [name, values] of Object.entries(SCALES)) {
    const context = name.startsWith('multi_turn') ? ['history', 'prompt'] : ['prompt'];

    it(`${name} has its inputs and its scale`, async () => {
      const { metric, shown } = await checked(name);
      assert.deepEqual(shown, [...context, 'response']);
      assert.deepEqual(metric.scale, { kind: 'list', values });
      assert.equal(metric.best, name === 'verbosity' ? 0 : 'high');
      assert.deepEqual(metric.pass, values.length === 2 ? { operator: '==', value: 1 } : undefined);
    });

    it(`pairwise_${name} shows the baseline first, and flips`, async () => {
      const { metric, shown } = await checked(`pairwise_${name}`);
      assert.deepEqual(shown, [...context, 'baseline_model_response', 'response']);
      assert.equal(metric.flipEnabled, true);
    });
  }
});
