import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DatasetScans } from '../../src/core/dataset/scans.js';
import { describeMetrics } from '../../src/core/files/fit.js';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { check, checkMetric, ROW, withKeys } from './project.js';

const CSV = 'prompt,response\nHi,Hello\n';
const checkEval = (text, files, options) => check({ 'all.eval.yaml': text, ...files }, options);
const candidate = (template, keys = '') => withKeys(`model: a/b\n${keys}`, template);
const column = (...path) => ({ from: 'dataset', path });
const generated = (from) => ({ from, path: [] });

describe('precedence', () => {
  const SOURCES = ['flag', 'entry', 'file', 'top', 'settings'];
  for (const [index, winner] of SOURCES.entries()) {
    it(`gives the judge of the ${winner}, over ${SOURCES.slice(index + 1).join(', ') || 'none'}`, async () => {
      const judge = (source) => (SOURCES.indexOf(source) >= index ? `a/${source}` : undefined);
      const { metric } = await checkEval(
        JSON.stringify({
          judge: judge('top'),
          metrics: [{ metric: './m.metric.md', judge: judge('entry') }],
        }),
        { 'm.metric.md': withKeys(JSON.stringify({ judge: judge('file') })) },
        {
          request: { judge: judge('flag') },
          workspace: { settings: { judge: judge('settings') } },
        },
      );
      assert.equal(metric.judge, `a/${winner}`);
    });
  }

  it('merges mappings name by name', async () => {
    const { metric } = await checkEval(
      'column_mapping: { prompt: a, response: a, reference: a }\nmetrics: [./m.metric.md]',
      {
        'm.metric.md': withKeys(
          'column_mapping: { response: b, reference: b }',
          '{prompt} {response} {reference}',
        ),
      },
      { rows: [{ a: 1, b: 2, c: 3 }], request: { mapping: { reference: 'c' } } },
    );
    assert.deepEqual(metric.inputs, {
      prompt: column('a'),
      response: column('b'),
      reference: column('c'),
    });
  });

  it('refuses a mistyped key in a mapping, which would score the wrong column', async () => {
    const run = (mapping) =>
      check(
        { 'rows.jsonl': jsonl([{ ...ROW, answer: 'A' }]) },
        { request: { metrics: ['bleu'], mapping } },
      );
    const { plans, problems } = await run({ respones: 'answer' });
    assert.deepEqual([plans, problems.map(({ code }) => code)], [[], ['unused-mapping']]);
    assert.deepEqual((await run({ history: 'answer' })).problems, []);
  });

  it("lets flags narrow a file's metrics, which keep their entries", async () => {
    const text =
      'metrics: [exact_match, { metric: bleu, tokenizer: 13a }]\nthresholds: { exact_match/mean: "> 0" }';
    const { plans, marks } = await checkEval(text, {}, { request: { metrics: ['bleu'] } });
    assert.deepEqual(
      plans[0].metrics.map(({ options }) => options.tokenizer),
      ['13a'],
    );
    assert.deepEqual(marks, ['skipped-threshold exact_match/mean']);
  });
});

describe("a metric's dataset", () => {
  const files = (keys) => ({
    'metrics/m.metric.md': withKeys(keys),
    'evals/all.eval.yaml':
      'dataset: listed.csv\ncolumn_mapping: { response: answer }\njudge: a/b\nmetrics: [../metrics/m.metric.md]',
    'evals/listed.csv': 'prompt,answer\nHi,Hello\n',
    'node_modules/x.eval.yaml': 'dataset: ../given.csv\nmetrics: [../metrics/m.metric.md]',
    'given.csv': CSV,
    'own.csv': CSV,
  });

  it('is the one given, else its own', async () => {
    const own = files('dataset: ../own.csv');
    assert.equal((await check(own, { request: { dataset: 'given.csv' } })).dataset, 'given.csv');
    assert.equal((await check(own)).dataset, 'own.csv');
  });

  it('is else that of an eval file which lists it, with its mapping and judge', async () => {
    const { dataset, metric } = await check(files(''));
    assert.deepEqual(
      [dataset, metric.inputs.response, metric.judge],
      ['evals/listed.csv', column('answer'), 'a/b'],
    );
  });

  it('is else the selected one', async () => {
    assert.equal(
      (await check({ ...files(''), 'evals/all.eval.yaml': '# m.metric.md\ndataset: listed.csv' }))
        .dataset,
      'rows.jsonl',
    );
  });

  it("brings the eval file's candidates only when it has no responses", async () => {
    const project = {
      'm.metric.md': '{response}',
      'all.eval.yaml':
        'dataset: rows.jsonl\ncandidates: [./c.candidate.md]\nmetrics: [./m.metric.md]',
      'c.candidate.md': candidate('{prompt}'),
    };
    assert.equal((await check(project)).plans[0].candidate, undefined);
    assert.equal((await check(project, { rows: [{ prompt: 'Hi' }] })).plans[0].candidate.name, 'c');
  });
});

describe('consent and trust', () => {
  const outside = join(scratchFolder({ 'private.csv': CSV }), 'private.csv');
  const subjects = ({ problems }) => problems.map(({ code, subject }) => [code, subject]);

  it('does not read a dataset outside the project until the user agrees', async () => {
    const text = withKeys(`dataset: ${JSON.stringify(outside)}`);
    const refused = await checkMetric(text);
    assert.deepEqual(
      [subjects(refused), refused.dataset],
      [[['needs-consent', outside]], undefined],
    );
    for (const consented of [[outside], true]) {
      assert.equal((await checkMetric(text, { workspace: { consented } })).plans.length, 1);
    }
    assert.deepEqual(
      (await checkMetric('{response}', { workspace: { selectedDataset: outside } })).problems,
      [],
    );
  });

  it('sees through a link', async function () {
    if (process.platform === 'win32') this.skip();
    const prepare = (root) => symlinkSync(outside, join(root, 'link.csv'));
    assert.deepEqual(subjects(await checkMetric(withKeys('dataset: link.csv'), { prepare })), [
      ['needs-consent', outside],
    ]);
  });

  it("asks before a file sends rows to another project's endpoint", async () => {
    const judge = 'vertex/projects/theirs/locations/us-central1/endpoints/1';
    const text = withKeys(`judge: ${judge}`);
    const inProject = (googleProject) => ({ workspace: { settings: { googleProject } } });
    assert.deepEqual(subjects(await checkMetric(text, inProject('mine'))), [
      ['needs-consent', judge],
    ]);
    assert.deepEqual(subjects(await checkMetric(text, inProject('theirs'))), []);
    assert.deepEqual(subjects(await checkMetric('{response}', { request: { judge } })), []);
    const embedding = `metrics: [{ metric: embedding_similarity, model: ${judge} }]`;
    assert.deepEqual(subjects(await checkEval(embedding)), [['needs-consent', judge]]);
    assert.deepEqual(subjects(await check({ 'c.candidate.md': withKeys(`model: ${judge}`) })), [
      ['needs-consent', judge],
    ]);
  });

  it('runs only computed metrics in an untrusted workspace', async () => {
    const options = { forRun: true, workspace: { trusted: false, settings: { judge: 'a/b' } } };
    const codes = async (text) =>
      (await checkEval(text, { 'c.metric.js': '', 'c.candidate.js': '' }, options)).problems.map(
        ({ code }) => code,
      );
    assert.deepEqual(await codes('metrics: [bleu]'), []);
    for (const text of [
      'metrics: [fluency]',
      'metrics: [./c.metric.js]',
      'metrics: [embedding_similarity]',
      'metrics: [bleu]\ncandidates: [./c.candidate.js]',
    ]) {
      assert.deepEqual(await codes(text), ['untrusted']);
    }
  });

  it('plans without a judge, for a preview, but says so before a run', async () => {
    const { metric, problems } = await checkMetric('{response}', { forRun: true });
    assert.deepEqual([metric.judge, problems.map(({ code }) => code)], ['', ['no-judge']]);
  });
});

describe('an eval file', () => {
  it('gives options, scales, thresholds and pacing to its plan', async () => {
    const { plans, problems } = await checkEval(
      'metrics:\n  - { metric: bleu, name: b, tokenizer: 13a }\n  - { metric: ./c.metric.ts, scale: [0, 1], best: low, pass: "== 0" }\n' +
        'thresholds: { c/pass_rate: ">= 0.9" }\nqps: 2\nretry_timeout: 5\nexperiment: e',
      { 'c.metric.ts': 'export default () => 0;' },
    );
    const [
      {
        metrics: [bleu, code],
        thresholds,
        pacing,
        experiment,
      },
    ] = plans;
    assert.deepEqual(
      [problems, bleu.name, bleu.options.tokenizer, code.kind, code.best],
      [[], 'b', '13a', 'code', 'low'],
    );
    assert.deepEqual(thresholds, [
      { key: 'c/pass_rate', condition: { operator: '>=', value: 0.9 } },
    ]);
    assert.deepEqual([pacing.qps, pacing.retryTimeout, experiment], [2, 5, 'e']);
  });

  for (const [text, mark, title, fixed] of [
    ['metrics: [fluensy]', 'unknown-metric fluensy', 'Change to fluency', 'metrics: [fluency]'],
    ['metrics: [./none.metric.md]', 'file-not-found ./none.metric.md'],
    [
      'metrics: [{ metric: bleu, tokeniser: 13a }]',
      'unknown-key tokeniser',
      'Change to tokenizer',
      'metrics: [{ metric: bleu, tokenizer: 13a }]',
    ],
    ['metrics: [{ metric: bleu, tokenizer: moses }]', 'invalid-value moses'],
    ['metrics: [{ metric: bleu, judge: a/b }]', 'unknown-key judge'],
    ['metrics: [trajectory_single_tool_use]', 'invalid-value trajectory_single_tool_use'],
    ['metrics: [bleu, 3]', 'invalid-value 3'],
    ['metrics: [bleu, { metric: bleu }]', 'duplicate-name bleu'],
    [
      'metrics: [bleu]\nthresholds: { bleu/maen: "> 0" }',
      'unknown-threshold bleu/maen',
      'Change to bleu/mean',
      'metrics: [bleu]\nthresholds: { bleu/mean: "> 0" }',
    ],
    ['metrics: [bleu]\nthresholds: { bleu/pass_rate: "> 0" }', 'unknown-threshold bleu/pass_rate'],
    ['metrics: [bleu]\nthresholds:\n  bleu/mean: > 0.5', 'yaml-syntax > 0.5'],
    ['metrics: [bleu]\ncandidates: [./notes.md]', 'unknown-candidate ./notes.md'],
    ['metrics: [multi_turn_safety]', 'unknown-column multi_turn_safety'],
    ['```yaml\nmetrics: [bleu]\n```', 'yaml-syntax ```yaml'],
    ['qps: 1', 'no-metrics qps: 1'],
    ['- bleu', 'yaml-syntax - bleu'],
  ]) {
    it(`reports ${JSON.stringify(text)}`, async () => {
      const checked = await checkEval(text);
      assert.deepEqual(checked.marks, [mark]);
      if (title) assert.equal(checked.fixed(title), fixed);
    });
  }

  it('names a no-break space as the cause', async () => {
    const { problems } = await checkEval('qps:\u00A01\nmetrics: [bleu]');
    assert.match(problems[0].message, /no-break space/);
  });

  it("shows a metric's problem where it is named, and maps the column there", async () => {
    const files = { 'm.metric.md': 'Is it right?\n{response} {gold}' };
    const checked = await checkEval('metrics:\n  - ./m.metric.md # ours\n', files);
    const [{ message, related }] = checked.problems;
    assert.deepEqual(checked.marks, ['unknown-column ./m.metric.md']);
    assert.match(message, /^m\.metric\.md:2:13: /);
    assert.equal(related[0].file, join(checked.root, 'm.metric.md'));
    const fixed = checked.fixed('Map gold to reference');
    assert.match(fixed, /# ours/);
    assert.deepEqual((await checkEval(fixed, files)).metric.inputs.gold, column('reference'));
  });
});

describe('when candidates generate', () => {
  const files = {
    'terse.candidate.md': candidate('Be terse: {question}'),
    'warm.candidate.md': candidate(
      'Be warm in {language}: {question}',
      'tools: [{ name: search }]',
    ),
    'm.metric.md': '{prompt} {prediction}',
  };
  const rows = [{ question: 'Q', language: 'L', prediction: 'old', answer: 'A', response: 'old' }];
  const inputs = async (text, more) => {
    const checked = await checkEval(`candidates: [./terse.candidate.md]\n${text}`, files, {
      rows,
      ...more,
    });
    assert.deepEqual(checked.marks, []);
    return checked.metric.inputs;
  };

  it('plans one run for each', async () => {
    const text =
      'candidates: [./warm.candidate.md, { candidate: ./warm.candidate.md, name: big, model: a/big }]\nmetrics: [fluency]';
    const { plans } = await checkEval(text, files, { rows });
    assert.deepEqual(
      plans.map(({ candidate: { name, model, tools } }) => [name, model, tools[0].name]),
      [
        ['warm', 'a/b', 'search'],
        ['big', 'a/big', 'search'],
      ],
    );
  });

  it('shows metrics the new response and the rendered prompt, whatever the dataset holds', async () => {
    assert.deepEqual(
      await inputs(
        'column_mapping: { response: answer, prediction: gone }\nmetrics: [./m.metric.md]',
      ),
      { prompt: generated('prompt'), prediction: generated('response') },
    );
  });

  it('leaves a mapped prompt alone, and lets old responses be the reference', async () => {
    assert.deepEqual(
      (await inputs('column_mapping: { prompt: question }\nmetrics: [fluency]')).prompt,
      column('question'),
    );
    assert.deepEqual(await inputs('column_mapping: { reference: response }\nmetrics: [bleu]'), {
      response: generated('response'),
      reference: column('response'),
    });
  });

  it("shows a pairwise judge neither prompt's wording", async () => {
    const text = 'baseline: ./warm.candidate.md\nmetrics: [pairwise_fluency]';
    assert.deepEqual(await inputs(text), {
      prompt: { from: 'columns', columns: ['question', 'language'] },
      baseline_model_response: generated('baseline'),
      response: generated('response'),
    });
    assert.deepEqual(
      (await inputs(text, { rows: [{ ...rows[0], prompt: 'P' }] })).prompt,
      column('prompt'),
    );
  });

  it('refuses a metric that would only read the old answers', async () => {
    const { marks, plans } = await checkEval(
      'candidates: [./terse.candidate.md]\nmetrics: [./m.metric.md]',
      { ...files, 'm.metric.md': '{answer}' },
      { rows },
    );
    assert.deepEqual([marks, plans], [['response-not-shown ./m.metric.md'], []]);
  });

  it('lays the new response over the row for code', async () => {
    const { plans } = await checkEval(
      'candidates: [./app.candidate.js]\ncolumn_mapping: { prompt: question }\nmetrics: [./c.metric.js]',
      { 'app.candidate.js': '', 'c.metric.js': '' },
      { rows },
    );
    assert.deepEqual(plans[0].candidate.inputs.prompt, column('question'));
    assert.deepEqual(plans[0].metrics[0].inputs.prediction, generated('response'));
  });

  it("leaves the baseline's model alone when a flag names another", async () => {
    const text =
      'candidates: [./terse.candidate.md]\nbaseline: ./warm.candidate.md\nmetrics: [pairwise_fluency]';
    const [plan] = (await checkEval(text, files, { rows, request: { model: 'a/flag' } })).plans;
    assert.deepEqual([plan.candidate.model, plan.baseline.model], ['a/flag', 'a/b']);
  });

  it('runs a candidate file by itself', async () => {
    const { plans } = await check(
      { 'c.candidate.md': candidate('{prompt}', 'metrics: [bleu]') },
      { request: { model: 'a/flag' } },
    );
    assert.deepEqual(
      [plans[0].candidate.model, plans[0].metrics[0].inputs.response],
      ['a/flag', generated('response')],
    );
  });

  it("sends a model the dataset's prompt, after the history of its chat", async () => {
    const source = async (row) => {
      const { plans } = await check(
        { 'rows.jsonl': jsonl([row]) },
        { request: { model: 'a/b', metrics: ['fluency'] } },
      );
      return Object.values(plans[0].candidate.inputs).map(({ path }) => path.join('.'));
    };
    assert.deepEqual(await source({ Prompt: 'Hi' }), ['Prompt']);
    assert.deepEqual(await source({ messages: [{ role: 'user', content: 'Hi' }] }), [
      'history',
      'prompt',
    ]);
  });
});

describe('describeMetrics', () => {
  it('says what each metric lacks, broken ones included', async () => {
    const root = scratchFolder({
      'rows.jsonl': jsonl([{ ...ROW, reference: undefined }]),
      'a/own.metric.md': '{response} {tone} {% x %}',
    });
    const profile = await new DatasetScans().complete({ path: join(root, 'rows.jsonl') });
    const choices = await describeMetrics({ root, trusted: true, settings: {} }, profile);
    const fit = (name) =>
      choices.filter((each) => each.name === name).map(({ group, missing }) => [group, ...missing]);
    assert.deepEqual(['own', 'fluency', 'pairwise_fluency', 'bleu'].flatMap(fit), [
      ['workspace', 'tone'],
      ['pointwise'],
      ['pairwise', 'baseline_model_response'],
      ['computed', 'reference'],
    ]);
  });
});
