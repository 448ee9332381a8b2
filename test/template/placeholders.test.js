import assert from 'node:assert/strict';
import { resolveInputs } from '../../src/core/run/inputs.js';
import { fillTemplate } from '../../src/core/template/fill.js';
import { checkMetric, withKeys } from '../files/project.js';

const ROW = {
  prompt: 'P',
  response: 'R',
  'Ground Truth': 'G',
  score: 5,
  réponse: 'É',
  उत्तर: 'U',
  meta: { topic: 'T', tags: ['first'] },
  json: '{"inner": {"deep": "D"}}',
  'flat.name': 'F',
};

async function sent(template, row = ROW) {
  const { metric, problems } = await checkMetric(template, { rows: [row] });
  assert.deepEqual(problems, []);
  return fillTemplate(metric.template, resolveInputs(metric.inputs, { cells: row }).values).text;
}

describe('placeholders', () => {
  for (const [template, expected] of [
    ['{response} {{response}} {{ response }} {{{response}}}', 'R R R R'],
    ['<prompt> <response>', 'P R'],
    ['{prompt} <response>', 'P R'],
    ['<response>{response}</response>', '<response>R</response>'],
    ['<prompt>x</prompt> <response>', '<prompt>x</prompt> R'],
    ['The <response> is {response}', 'The <response> is R'],
    ['The <prediction> is {response}', 'The <prediction> is R'],
    ['The <responses> are {response}', 'The <responses> are R'],
    ['{response} <br> as <int>', 'R <br> as <int>'],
    ['{response} {score}', 'R 5'],
    ['{response} <score>n</score>', 'R <score>n</score>'],
    ['Reply like {"score": 3}. Text: {response}', 'Reply like {"score": 3}. Text: R'],
    [
      '{{"score": 3}} {} a < b <your reason here> <response>',
      '{{"score": 3}} {} a < b <your reason here> R',
    ],
    ['{score: 3} {{score: 3}} {1} {response}', '{score: 3} {{score: 3}} {1} R'],
    ['{"answer": {"text": {response}}}', '{"answer": {"text": R}}'],
    ['\\{name} \\<prompt> \\{{ x }} \\{% if %} {response}', '{name} <prompt> {{ x }} {% if %} R'],
    ['\\d \\{1\\} \\n {response}', '\\d \\{1\\} \\n R'],
    [
      '{Response} {ground_truth} <groundtruth_>x</groundtruth_>',
      'R G <groundtruth_>x</groundtruth_>',
    ],
    ['{prediction} {candidate_model_response}', 'R R'],
    ['{réponse} <उत्तर> {response}', 'É U R'],
    ['{meta.topic} {meta.tags.0} {json.inner.deep} {flat.name} {response}', 'T first D F R'],
    ['Évaluez la réponse : <response>', 'Évaluez la réponse : R'],
    ['\uFEFF---\r\nscale: [0, 1]\r\n---\r\n\r\n{prompt}\r\n{response}\r\n', 'P\nR'],
    ['---\nA rule, then {response}', '---\nA rule, then R'],
  ]) {
    it(`sends ${JSON.stringify(template)}`, async () =>
      assert.equal(await sent(template), expected));
  }

  for (const [template, ...marks] of [
    ['{respones}', 'unknown-column respones'],
    ['<respones>', 'unknown-column respones'],
    ['{prompt} <respones>', 'unknown-column respones'],
    ['{response} <context>', 'unknown-column context'],
    ['<response> <int>', 'unknown-column int'],
    ['{{ respones }} <response>', 'unknown-column respones'],
    ['{response} {meta.topc}', 'unknown-column meta.topc'],
    ['{response} {meta.tags.name}', 'unknown-column meta.tags.name'],
    [
      '{response} {constructor} {__proto__}',
      'unknown-column constructor',
      'unknown-column __proto__',
    ],
    ['{response} {% if x %}', 'template-logic {% if x %}'],
    ['{response} {{#each x}}{{/each}}', 'template-logic {{#each x}}', 'template-logic {{/each}}'],
    ['{response} {{ x[0] }}', 'template-logic {{ x[0] }}'],
    ['{{ response | upper }}', 'template-logic {{ response | upper }}'],
    ['{response} {score:.2f}', 'template-logic {score:.2f}'],
    ['{response:>10} {response!r}', 'template-logic {response:>10}', 'template-logic {response!r}'],
    ['<response> <score>', 'reply-format <score>'],
    ['{response} [[<score>]]', 'reply-format <score>'],
    ['{response} {Ground Truth}', 'misspelled-placeholder {Ground Truth}'],
    ['<response> <ground truth>', 'misspelled-placeholder <ground truth>'],
    ['{ response }', 'misspelled-placeholder { response }'],
    ['Grade it.\nNow.', 'no-placeholders Grade it.'],
    ['', 'no-placeholders'],
  ]) {
    it(`refuses ${JSON.stringify(template)}`, async () => {
      const checked = await checkMetric(template, { rows: [ROW] });
      assert.deepEqual(checked.marks, marks);
      assert.deepEqual(checked.plans, []);
    });
  }

  for (const [template, title, expected] of [
    ['<respones>', 'Change to response', '<response>'],
    ['{response} {{ reference }}', 'Change to ground_truth', '{response} {{ ground_truth }}'],
    [
      '<respones>',
      'Map respones to response',
      withKeys('column_mapping:\n  respones: response', '<respones>').trim(),
    ],
    ['<response> <int>', 'Send it as text', '<response> \\<int>'],
    ['<response> <score>', 'Change to {score}', '<response> {score}'],
    ['{response} {Ground Truth}', 'Change to {ground_truth}', '{response} {ground_truth}'],
    ['{ response }', 'Change to {response}', '{response}'],
    ['{response} {topic}', 'Change to meta.topic', '{response} {meta.topic}'],
  ]) {
    it(`mends ${template} with "${title}"`, async () => {
      const fixed = (await checkMetric(template, { rows: [ROW] })).fixed(title);
      assert.equal(fixed, expected);
      assert.doesNotMatch((await checkMetric(fixed, { rows: [ROW] })).marks.join(), /column|place/);
    });
  }

  it('maps a column whose name no placeholder can spell', async () => {
    const row = { 'Answer (final)': 'A' };
    const fixed = (await checkMetric('{Answer (final)}', { rows: [row] })).fixed(
      'Change to {answer_final}',
    );
    const { metric } = await checkMetric(fixed, { rows: [row] });
    assert.deepEqual(metric.inputs, {
      answer_final: { from: 'dataset', path: ['Answer (final)'] },
    });
  });

  it('never reads a cell as a template', async () => {
    const response = 'use {reference}, {# x, $& <prompt>';
    assert.equal(await sent('{response}', { ...ROW, response }), response);
  });

  it('sends an object as JSON, and an empty string as itself', async () => {
    assert.equal(
      await sent('{prompt}|{response}', { prompt: '', response: { ok: 'a<b & c' } }),
      '|{"ok":"a<b & c"}',
    );
  });

  it('sends chat messages as a transcript', async () => {
    const history = [
      { role: 'user', content: 'Hi' },
      { role: 'assistant', content: 'Hello' },
    ];
    assert.match(
      await sent('{history} {response}', { history, response: 'R' }),
      /^user: Hi\s+assistant: Hello R$/i,
    );
  });

  it('takes __proto__ and constructor for ordinary columns', async () => {
    const row = JSON.parse('{"__proto__": "A", "constructor": "B", "response": "R"}');
    assert.equal(await sent('{__proto__} {constructor} {response}', row), 'A B R');
  });

  it('maps one column and leaves the others to themselves', async () => {
    const template = withKeys('column_mapping: { response: out.text }', '{prompt} {prediction}');
    assert.equal(await sent(template, { prompt: 'P', out: { text: 'A' } }), 'P A');
  });

  it('offers a synonym, and never guesses it', async () => {
    const { problems } = await checkMetric('{response}', { rows: [{ query: 'Q', answer: 'A' }] });
    assert.deepEqual(
      problems.map(({ code, subject, suggestions }) => [code, subject, suggestions]),
      [['no-responses', 'response', ['answer']]],
    );
  });

  it('does not choose between two columns that differ only in case', async () => {
    const { problems } = await checkMetric('{response} {note}', {
      rows: [{ response: 'R', Note: 1, NOTE: 2 }],
    });
    assert.deepEqual(problems[0].suggestions, ['Note', 'NOTE']);
  });

  it('marks where each value went', () => {
    const { text, marks } = fillTemplate(['<', { name: 'a' }, '>'], { a: 'xyz' });
    assert.deepEqual([text, marks], ['<xyz>', [{ name: 'a', start: 1, end: 4 }]]);
  });
});
