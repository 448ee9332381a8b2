import assert from 'node:assert/strict';
import { judgeRequest } from '../../src/core/judge/request.js';
import { list, pairwise, pointwise } from './metrics.js';

describe("a judge's request", () => {
  it("is the filled template, a format line and only the user's settings", () => {
    const metric = pointwise({ systemInstruction: 'Be fair.', generationConfig: { seed: 1 } });
    const { messages, schema, ...rest } = judgeRequest(metric, { response: '{x} $&' }).request;
    assert.deepEqual(rest, { model: 'local/judge', system: 'Be fair.', config: { seed: 1 } });
    assert.match(messages[0].text, /^Rate this: \{x\} \$&\n\n.*overrides.*one of 1, 2, 3, 4, 5\.$/);
    assert.deepEqual(Object.keys(schema.properties), ['explanation', 'score']);
    assert.deepEqual(schema.required, ['explanation', 'score']);
    assert.equal(schema.additionalProperties, false);
  });

  it('binds the score to each kind of scale', () => {
    const bound = (scale) =>
      judgeRequest(pointwise({ scale }), { response: '' }).request.schema.properties.score;
    assert.deepEqual(bound(list(-1, 0)), { type: 'integer', enum: [-1, 0] });
    assert.deepEqual(bound(list(0, 0.5)), { type: 'number', enum: [0, 0.5] });
    assert.deepEqual(bound({ kind: 'range', min: 0, max: 1 }), {
      type: 'number',
      minimum: 0,
      maximum: 1,
    });
    assert.deepEqual(bound({ kind: 'words', words: { Yes: 0, No: 1 } }), {
      type: 'string',
      enum: ['Yes', 'No'],
    });
    assert.deepEqual(bound(undefined), { type: 'number' });
  });

  it('swaps a pair, and marks each value by its own name', () => {
    const { request, marks } = judgeRequest(pairwise(), { old: 'before', new: 'after' }, true);
    const { text } = request.messages[0];
    assert.match(text, /^A: after\nB: before\n\n.*A is the response shown first/);
    assert.deepEqual(
      marks.map(({ name, start, end }) => `${name}=${text.slice(start, end)}`),
      ['new=after', 'old=before'],
    );
    assert.deepEqual(request.schema.properties.pairwise_choice.enum, ['A', 'B', 'SAME']);
  });

  it('swaps every spelling of a side', () => {
    const metric = pairwise();
    metric.inputs.New = metric.inputs.new;
    metric.template.push(' B again: ', { name: 'New' });
    const { request } = judgeRequest(metric, { old: '1', new: '2', New: '2' }, true);
    assert.match(request.messages[0].text, /^A: 2\nB: 1 B again: 1\n/);
  });
});
