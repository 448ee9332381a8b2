import assert from 'node:assert/strict';
import { computedMetric } from '../support/scorers.js';

const call = (name, args = {}) => ({ name, arguments: args });
const reply = (...calls) => ({ content: '', tool_calls: calls });
const scoresOf = (names) => (response, reference, options) =>
  names.map((name) => computedMetric(name, options).score(response, reference));

describe('tool call metrics', () => {
  const scores = scoresOf([
    'tool_call_valid',
    'tool_name_match',
    'tool_parameter_key_match',
    'tool_parameter_kv_match',
  ]);
  const args = { city: 'Oslo', days: 2, units: { heat: 'C', wind: 'm/s' } };
  const weather = reply(call('weather', args));
  const openAi = { id: 'c1', type: 'function', function: call('weather', JSON.stringify(args)) };
  const parts = [{ text: 'One moment.' }, { functionCall: { name: 'weather', args } }];

  for (const [shape, cell] of Object.entries({
    "Vertex AI's": weather,
    'a bare call': call('weather', args),
    'a trajectory': [{ tool_name: 'weather', tool_input: args }],
    'a named OpenAI message': { role: 'assistant', name: 'bot', tool_calls: [openAi] },
    'an OpenAI completion': { choices: [{ message: { content: null, tool_calls: [openAi] } }] },
    'an OpenAI response': { output: [{ summary: [] }, openAi.function] },
    "Gemini's parts": parts,
    'a Gemini response': { candidates: [{ content: { role: 'model', parts } }] },
    "Gemini's Python spelling": {
      parts: [{ text: null, function_call: { name: 'weather', args } }],
    },
    'a log with a result': [weather, { role: 'tool', name: 'weather', content: '{"name":"x"}' }],
  })) {
    it(`reads ${shape}, as a value or as JSON text`, () => {
      assert.deepEqual(scores(JSON.stringify(cell), weather), [1, 1, 1, 1]);
      assert.deepEqual(scores(weather, cell), [1, 1, 1, 1]);
      assert.equal(computedMetric('trajectory_exact_match').score(cell, weather), 1);
    });
  }

  it("divides by the reference's parameters, unrounded, whatever the name", () => {
    const response = reply(call('forecast', { city: 'Oslo', days: '2', extra: 1 }), openAi);
    assert.deepEqual(scores(response, weather), [1, 0, 2 / 3, 1 / 3]);
    assert.deepEqual(scores(call('a'), call('a', { constructor: 1 })), [1, 1, 0, 0]);
  });

  it('compares values as JSON, with every digit', () => {
    const same = (a, b) => scores(call('f', `{"x": ${a}}`), call('f', `{"x": ${b}}`))[3];
    assert.equal(same('[1.0, 1e3, -0.0, 0.50]', '[1, 1000, 0, 0.5]'), 1);
    assert.equal(same('{"a": 1, "b": null}', '{"b": null, "a": 1}'), 1);
    assert.equal(same('9007199254740993', '9007199254740992'), 0);
    assert.equal(same('[1, 2]', '[2, 1]'), 0);
    assert.equal(same('true', '1'), 0);
  });

  it('gives a malformed prediction 0', () => {
    const broken = ['Sunny.', '', '{"tool_calls": [', 7, reply(call('weather', '{"a'))];
    for (const response of [...broken, reply({ arguments: args }, openAi)]) {
      assert.deepEqual(scores(response, weather), [0, 0, 0, 0]);
    }
  });

  it('leaves a malformed reference unscored', () => {
    for (const reference of ['weather', '', '{"tool_calls": [', { a: 1 }, reply({ args })]) {
      assert.match(
        computedMetric('tool_name_match').outcome(weather, reference).reason,
        /reference/,
      );
    }
  });

  it('expects no call, or no arguments, when the reference has none', () => {
    assert.deepEqual(scores('Hello.', reply()), [0, 1, 1, 1]);
    assert.deepEqual(scores('[1] says so.', reply()), [0, 1, 1, 1]);
    assert.deepEqual(scores(weather, reply()), [1, 0, 0, 0]);
    assert.deepEqual(scores({ functionCall: { name: 'now' } }, call('now')), [1, 1, 1, 1]);
    assert.deepEqual(scores(call('now', { zone: 1 }), call('now')), [1, 1, 0, 0]);
  });

  it('does not take an answer in JSON for a call', () => {
    assert.deepEqual(scores('{"name": "Ada", "age": 36}', weather), [0, 0, 0, 0]);
    assert.deepEqual(scores('{"name": "Ada", "age": 36}', reply()), [0, 1, 1, 1]);
  });

  it('does not pass arguments under an unknown key as no arguments', () => {
    const reference = [{ name: 'weather', kwargs: args }];
    assert.equal(computedMetric('tool_name_match').outcome(weather, reference).status, 'unscored');
  });
});

describe('trajectory metrics', () => {
  const scores = scoresOf(
    ['exact_match', 'in_order_match', 'any_order_match', 'precision', 'recall'].map(
      (name) => `trajectory_${name}`,
    ),
  );
  const steps = (names) => [...names].map((name) => ({ tool_name: name, tool_input: { name } }));

  for (const [predicted, reference, expected] of [
    ['ab', 'ab', [1, 1, 1, 1, 1]],
    ['axb', 'ab', [0, 1, 1, 2 / 3, 1]],
    ['ba', 'ab', [0, 0, 1, 1, 1]],
    ['aa', 'ab', [0, 0, 0, 0.5, 0.5]],
    ['a', 'aa', [0, 0, 0, 1, 0.5]],
    ['', 'a', [0, 0, 0, 0, 0]],
    ['a', '', [0, 1, 1, 0, 1]],
    ['', '', [1, 1, 1, 1, 1]],
  ]) {
    it(`scores [${predicted}] against [${reference}]`, () => {
      assert.deepEqual(scores(steps(predicted), JSON.stringify(steps(reference))), expected);
    });
  }

  it('compares arguments unless told not to', () => {
    assert.deepEqual(scores([call('a')], steps('a')), [0, 0, 0, 0, 0]);
    assert.deepEqual(scores([call('a')], steps('a'), { ignore_arguments: true }), [1, 1, 1, 1, 1]);
  });

  it('gives 0 to a trajectory with a malformed step', () => {
    assert.deepEqual(scores([...steps('a'), { tool_input: {} }], steps('a')), [0, 0, 0, 0, 0]);
    assert.deepEqual(scores('[{"tool_name"', []), [0, 0, 0, 0, 0]);
  });

  it('looks for one tool, which must be named', () => {
    const { score } = computedMetric('trajectory_single_tool_use', { tool_name: 'b' });
    assert.deepEqual([score(steps('ab')), score(steps('a'))], [1, 0]);
    assert.throws(() => computedMetric('trajectory_single_tool_use'), /which tool/);
  });
});
