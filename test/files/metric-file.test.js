import assert from 'node:assert/strict';
import { predefinedNames, predefinedText } from '../../src/catalog/catalog.js';
import { fillTemplate } from '../../src/core/template/fill.js';
import { checkMetric, ROW, withKeys } from './project.js';

const PAIR_ROW = { ...ROW, baseline_model_response: 'Hey', answer_a: 'A', answer_b: 'B' };
const GUIDED =
  'criteria:\n  tone: Calm, as in {prompt}.\nrating_rubric:\n  1: Calm\n  -1: Angry\n  0: Flat';
const checkPair = (text, options) => checkMetric(text, { rows: [PAIR_ROW], ...options });

describe('a metric file', () => {
  it('is complete with only a template', async () => {
    const { metric, problems } = await checkMetric('Is <response> polite?');
    assert.deepEqual(problems, []);
    const { name, kind, scale, best, samplingCount, inputs } = metric;
    assert.deepEqual(
      [name, kind, scale, best, samplingCount],
      ['m', 'pointwise', undefined, 'high', 4],
    );
    assert.deepEqual(Object.keys(inputs), ['response']);
  });

  it("finds likely columns among a spreadsheet's headings", async () => {
    const headings = ['Reply ID', 'Customer Message', 'Expected Reply', 'agentReply'];
    const rows = [Object.fromEntries(headings.map((heading) => [heading, 'x']))];
    const { problems } = await checkMetric('{prompt} {response} {reference}', { rows });
    assert.deepEqual(
      problems.map(({ suggestions }) => suggestions[0]),
      ['Customer Message', 'agentReply', 'Expected Reply'],
    );
    assert.deepEqual((await checkMetric('{agent_reply}', { rows })).marks, []);
    assert.deepEqual((await checkMetric('{expected_reply}', { rows })).marks, [
      'response-not-shown expected_reply',
    ]);
  });

  for (const [keys, expected] of [
    ['scale: [5, 1, 3]', { scale: { kind: 'list', values: [1, 3, 5] } }],
    ['scale: { min: 0, max: 1 }', { scale: { kind: 'range', min: 0, max: 1 } }],
    ['scale: { Yes: 0, No: 1 }', { scale: { kind: 'words', words: { Yes: 0, No: 1 } } }],
    ['scale: [-1, 0, 1]\nbest: 0\npass: "== 0"', { best: 0, pass: { operator: '==', value: 0 } }],
    ['generation_config: { temperature: 0 }', { generationConfig: { temperature: 0 } }],
    ['name: calm\nsampling_count: 3', { name: 'calm', samplingCount: 3 }],
  ]) {
    it(`reads ${JSON.stringify(keys)}`, async () => {
      const { metric } = await checkMetric(withKeys(keys));
      for (const key of Object.keys(expected)) assert.deepEqual(metric[key], expected[key]);
    });
  }

  for (const [keys, mark, title, fixed] of [
    ['scael: [1, 2]', 'unknown-key scael', 'Change to scale', 'scale: [1, 2]'],
    ['model: a/b', 'unknown-key model', 'Change to judge', 'judge: a/b'],
    ['generation_config: { base_url: x }', 'unknown-key base_url'],
    ['generation_config: { thinking_config: { http_options: {} } }', 'unknown-key http_options'],
    ['sampling_count: 33', 'invalid-value 33'],
    ['sampling_count: four', 'invalid-value four'],
    ['scale: [Yes, No]', 'invalid-value [Yes, No]'],
    ['scale: { min: 5, max: 1 }', 'invalid-value { min: 5, max: 1 }'],
    ['scale:', 'invalid-value scale'],
    ['pass: 4', 'invalid-value 4'],
    ['pass: >= 4', 'yaml-syntax >= 4', 'Add quotes', 'pass: ">= 4"'],
    ['name: a\nname: b', 'yaml-syntax n'],
    ['scale: [1, 2]\nbest: 7', 'off-scale 7'],
    ['scale: [0, 1]\npass: ">= 4"', 'off-scale ">= 4"'],
    [
      'judge: gemini-2.5-flash',
      'bad-model gemini-2.5-flash',
      'Change to gemini/gemini-2.5-flash',
      'judge: gemini/gemini-2.5-flash',
    ],
    ['judge: http://127.0.0.1/v1', 'bad-model http://127.0.0.1/v1'],
    ['judge: vertex/a/../b', 'bad-model vertex/a/../b'],
    [
      'dataset: rowz.jsonl',
      'missing-dataset rowz.jsonl',
      'Change to rows.jsonl',
      'dataset: rows.jsonl',
    ],
    ['dataset: notes.txt', 'not-a-dataset notes.txt'],
    [
      'column_mapping: { response: referense } # gold',
      'unknown-mapped-column referense',
      'Map response to reference',
      'column_mapping: { response: reference } # gold',
    ],
    [
      'column_mapping: { respnse: reference }',
      'unused-mapping respnse',
      'Change to response',
      'column_mapping: { response: reference }',
    ],
    ['system_instruction: Mind {prompt}', 'unfilled-placeholder Mind {prompt}'],
    ['criteria: { a: b }', 'guided-with-template criteria'],
  ]) {
    it(`reports ${JSON.stringify(keys)}`, async () => {
      const checked = await checkMetric(withKeys(keys));
      assert.deepEqual(checked.marks, [mark]);
      if (title) assert.equal(checked.fixed(title), withKeys(fixed));
    });
  }

  it('needs its front matter closed', async () => {
    assert.deepEqual((await checkMetric('---\nscale: [1, 2]\n{response}')).marks, [
      'yaml-syntax ---',
    ]);
  });

  it('gives one hint when no dataset is chosen, which stops a run', async () => {
    const options = { workspace: { selectedDataset: undefined }, request: { judge: 'a/b' } };
    for (const [forRun, severity] of [
      [false, 'hint'],
      [true, 'error'],
    ]) {
      const { problems } = await checkMetric('{a} <b> {response}', { ...options, forRun });
      assert.deepEqual(
        problems.map((each) => [each.code, each.severity]),
        [['no-dataset', severity]],
      );
    }
  });

  it('holds an unknown column provisional until the scan ends', async () => {
    const adjust = (profile) => ({ ...profile, complete: false });
    const severity = async (forRun) =>
      (await checkMetric('{late}', { adjust, forRun })).problems[0].severity;
    assert.deepEqual([await severity(false), await severity(true)], ['warning', 'error']);
  });

  it('counts the rows that lack a column, and points at the first', async () => {
    const rows = [ROW, { prompt: 'Hi' }, ROW, { prompt: 'Hi', response: null }];
    const { problems, marks } = await checkMetric('{response} {response}', { rows });
    assert.deepEqual(marks, ['sparse-column response']);
    assert.match(problems[0].message, /missing in 2 of 4 rows/);
    assert.equal(problems[0].related[0].range.start.line, 2);
  });

  it('warns when the judge sees no response, or sees the human label', async () => {
    const rows = [{ ...ROW, answer: 'A', 'm/human_rating': 4 }];
    const marks = async (text) => (await checkMetric(text, { rows })).marks;
    assert.deepEqual(await marks('{prompt}'), ['response-not-shown prompt']);
    assert.deepEqual(await marks('{answer}'), []);
    const labelled = withKeys('column_mapping: { hint: m/human_rating }', '{response} {hint}');
    assert.deepEqual(await marks(labelled), ['reads-human-label hint']);
  });

  describe('grades in the text', () => {
    for (const [text, scale] of [
      ['Rate it on a scale of 1 to 5.', '[1, 2, 3, 4, 5]'],
      ['Give a score between 0 and 1.', '{ min: 0, max: 1 }'],
      ['Score from 0-100.', '{ min: 0, max: 100 }'],
      ['1: (Bien) oui\n0: (Mal) non', '[0, 1]'],
      ['- **2**: long\n- **0**: right\n- **-2**: short', '[-2, 0, 2]'],
      ['Rate from 1 to 3.\nScore 1: bad\nScore 3: good', '[1, 2, 3]'],
    ]) {
      it(`offers ${scale} for ${JSON.stringify(text)}`, async () => {
        const fixed = (await checkMetric(`${text}\n{response}`)).fixed(`Set scale: ${scale}`);
        assert.deepEqual((await checkMetric(fixed)).marks, []);
      });
    }

    for (const text of [
      '1. Read it.\n2. Think.\nSTEP 1: look\nSTEP 2: decide',
      'Give a score and explain it in 2-3 sentences.',
      'Meet at\n10:30 or\n11:45',
      'Does the reply use JSON or XML correctly? Give a number.',
      'Check whether the answer is correct or incorrect, then give a number.',
    ]) {
      it(`finds none in ${JSON.stringify(text)}`, async () => {
        assert.deepEqual((await checkMetric(`${text}\n{response}`)).marks, []);
      });
    }

    for (const [text, scale] of [
      ['Answer "Yes" or "No".', '{ Yes: 1, No: 0 }'],
      ['Is it polite? Answer yes/no.', '{ yes: 1, no: 0 }'],
      ['Respond with PASS if it is right, or FAIL.', '{ PASS: 1, FAIL: 0 }'],
      ['Output GOOD, FAIR or POOR', '{ GOOD: 2, FAIR: 1, POOR: 0 }'],
      ['Answer by selecting one option:\n(A) same\n(B) different', '{ A: 1, B: 0 }'],
    ]) {
      it(`needs values for ${JSON.stringify(text)}`, async () => {
        const checked = await checkMetric(`${text}\n{response}`);
        assert.deepEqual([checked.problems[0].code, checked.plans], ['needs-scale', []]);
        assert.deepEqual((await checkMetric(checked.fixed(`Set scale: ${scale}`))).marks, []);
      });
    }

    it('warns where they disagree with the scale', async () => {
      const marks = async (text) =>
        (await checkMetric(withKeys('scale: [1, 2, 3, 4, 5]', `${text} {response}`))).marks;
      assert.deepEqual(await marks('Rate from 1 to 10.'), ['scale-mismatch 10']);
      assert.deepEqual(await marks('1: bad\n3: good'), ['scale-mismatch 1']);
      assert.deepEqual(await marks('1: bad\n3: fair\n5: good'), []);
    });
  });

  describe('the guided form', () => {
    it('renders its sections in order, and leaves their text alone', async () => {
      const more =
        'metric_definition: D\nfew_shot_examples: ["{response} is 1"]\ninput_variables: [prompt, response]';
      const { metric, problems } = await checkMetric(withKeys(`${GUIDED}\n${more}`, ''));
      assert.deepEqual([problems, metric.scale.values], [[], [-1, 0, 1]]);
      const { text } = fillTemplate(metric.template, ROW);
      assert.deepEqual(text.match(/(?<=^#+ ).*/gm), [
        'Instruction',
        'Evaluation',
        'Metric definition',
        'Criteria',
        'Rating rubric',
        'Evaluation steps',
        'Evaluation examples',
        'Material',
      ]);
      assert.match(text, /as in \{prompt\}[^]*-1: Angry\n0: Flat\n1: Calm[^]*\{response\} is 1/);
      assert.ok(text.endsWith('<prompt>\nHi\n</prompt>\n\n<response>\nHello\n</response>'));
    });

    for (const [keys, mark] of [
      ['criteria: { a: b }', 'incomplete-guide ---'],
      [`${GUIDED}\ninput_variables: [promt]`, 'unknown-column promt'],
      ['criteria: { a: b }\nrating_rubric: { Good: x, Bad: y }', 'needs-scale rating_rubric'],
      [`${GUIDED}\nscale: [0, 1]`, 'scale-mismatch -1'],
    ]) {
      it(`reports ${mark}`, async () =>
        assert.deepEqual((await checkMetric(withKeys(keys, ''))).marks, [mark]));
    }

    it('lends its examples to a free-form template, as text', async () => {
      const { metric } = await checkMetric(
        withKeys('few_shot_examples: ["{nothing} gets 1"]', '{response}'),
      );
      assert.equal(
        fillTemplate(metric.template, ROW).text,
        'Hello\n\n## Evaluation examples\n{nothing} gets 1',
      );
    });

    it('accepts every predefined metric as a file of its own', async () => {
      for (const name of predefinedNames()) {
        const { metric, problems } = await checkPair(predefinedText(name), {
          rows: [{ ...PAIR_ROW, history: '' }],
        });
        assert.deepEqual(problems, [], name);
        assert.equal(metric.kind, name.startsWith('pairwise_') ? 'pairwise' : 'pointwise');
      }
    });
  });

  describe('a pair', () => {
    const BOTH = 'A: {baseline_model_response}\nB: {candidate_model_response}';

    it('is any template that reads the baseline', async () => {
      const { kind, pair, flipEnabled } = (await checkPair(BOTH)).metric;
      assert.deepEqual([kind, flipEnabled], ['pairwise', true]);
      assert.deepEqual(pair, {
        baseline: 'baseline_model_response',
        candidate: 'candidate_model_response',
      });
    });

    it('rounds an odd count up only when flipping', async () => {
      const count = async (keys) => (await checkPair(withKeys(keys, BOTH))).metric.samplingCount;
      assert.equal(await count('sampling_count: 3'), 4);
      assert.equal(await count('sampling_count: 3\nflip_enabled: false'), 3);
    });

    it('must say which side is which', async () => {
      const checked = await checkPair('{answer_a} or {answer_b}? Say [[A]] or [[B]].');
      assert.deepEqual(checked.marks, ['needs-pair answer_a']);
      const { metric } = await checkPair(
        checked.fixed('Set pair: { baseline: answer_a, candidate: answer_b }'),
      );
      assert.deepEqual(metric.pair, { baseline: 'answer_a', candidate: 'answer_b' });
    });

    it('needs A before B', async () => {
      const checked = await checkPair(
        '### Response B\n{response}\n### Response A\n{baseline_model_response}',
      );
      assert.deepEqual(checked.marks, ['label-order B']);
      assert.deepEqual((await checkPair(checked.fixed('Swap A and B'))).marks, []);
    });

    for (const [text, mark] of [
      ['{reference} {response} [[A]]', 'needs-pair [[A]]'],
      ['{prompt} {baseline_model_response}', 'one-sided-pair baseline_model_response'],
      [
        withKeys('pair: { baseline: answer_a, candidate: answer_b }', '{answer_a}'),
        'one-sided-pair answer_b',
      ],
      [
        withKeys('pair: { baseline: answer_a, candidate: answer_b }', '{answer_b} {answer_a}'),
        'label-order answer_b',
      ],
      [`${BOTH} {response}`, 'ambiguous-pair response'],
      [withKeys('pass: ">= 1"', BOTH), 'not-for-pairwise ">= 1"'],
    ]) {
      it(`reports ${mark}`, async () => assert.deepEqual((await checkPair(text)).marks, [mark]));
    }
  });
});
