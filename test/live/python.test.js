// Exported Python, run as it is by the real Vertex AI SDK against the stand-in.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual, promisify } from 'node:util';
import { predefinedNames, predefinedPath } from '../../src/catalog/catalog.js';
import { HOSTILE, METRICS, project } from '../python/support.js';
import { jsonl } from '../support/scratch.js';
import { vertexService } from '../support/stand-in-vertex.js';
import { KEYS, PROJECT, startStandIn } from '../support/stand-in.js';
import { installSdk } from './python-sdk.js';

const driver = fileURLToPath(new URL('./python-driver.py', import.meta.url));

const fill = ({ spec, instance }) =>
  spec.metricPromptTemplate.replace(/\{([_a-zA-Z]\w*)\}/g, (_, name) => instance[name]);

describe('exported Python, in the Vertex AI SDK', function () {
  this.timeout(900_000);
  let python;
  before(() => (python = installSdk()));

  /** Exports and runs the files. Gives each one's summaries, and all that the service was asked. */
  async function run(folder, files) {
    const asked = [];
    const vertex = vertexService({
      result(request) {
        asked.push(request);
        return request.metric === 'pairwiseMetric' ? { pairwiseChoice: 'CANDIDATE' } : { score: 1 };
      },
    });
    const reply = ({ model, prompt }) => `${model} on ${prompt}`;
    const standIn = await startStandIn({ routes: vertex.routes, reply });
    const programs = files.map((_, index) => join(folder.root, `program_${index}.py`));
    try {
      for (const [index, file] of files.entries()) {
        writeFileSync(programs[index], (await folder.exportRequest({ file })).code);
      }
      const env = { ...process.env, GOOGLE_CLOUD_PROJECT: PROJECT, TQDM_DISABLE: '1' };
      const args = [driver, standIn.url, KEYS.vertex, ...programs];
      const { stdout } = await promisify(execFile)(python, args, { env });
      const outcomes = Object.values(JSON.parse(stdout.trimEnd().split('\n').at(-1)));
      assert.deepEqual(
        outcomes.flatMap(({ error }) => error ?? []),
        [],
      );
      const summaries = outcomes.map((outcome) => outcome.summaries);
      return { summaries, asked, generations: standIn.requests, contexts: vertex.contexts };
    } finally {
      await standIn.close();
    }
  }

  const runEval = (keys, files) => {
    const folder = project({ 'e.eval.yaml': keys, ...files });
    return run(folder, [join(folder.root, 'e.eval.yaml')]);
  };

  it('scores every row with every predefined template', async () => {
    const names = predefinedNames();
    const { summaries, asked } = await run(project(), names.map(predefinedPath));
    assert.equal(asked.length, names.length * 2);
    for (const [index, name] of names.entries()) {
      const figure = name.startsWith('pairwise') ? 'candidate_model_win_rate' : 'mean';
      assert.equal(summaries[index][0][`${name}/${figure}`], 1, name);
    }
    for (const { autorater } of asked)
      assert.match(autorater.autoraterModel, /^projects\/.*\/gemini-/);
  });

  it('sends guided and free-form metrics as they are written', async () => {
    const files = Object.entries(METRICS).map(([name, text]) => [`${name}.metric.md`, text]);
    const folder = project(Object.fromEntries(files), { selectedDataset: 'rows.jsonl' });
    const { asked } = await run(
      folder,
      files.map(([name]) => join(folder.root, name)),
    );
    assert.equal(asked.length, files.length * 2);
    const requestsOf = (name) => asked.slice(Object.keys(METRICS).indexOf(name) * 2).slice(0, 2);
    const sent = (name) =>
      requestsOf(name)
        .map(fill)
        .find((text) => /one\b/.test(text) && !/two\b/.test(text));

    assert.equal(sent('plain'), 'Grade It is one. as an answer to Say one., from 1 to 5.');
    assert.equal(sent('hostile'), `${HOSTILE}  \n<tag>It is one.</tag> <prompt> {{ x }} ends in "`);
    assert.equal(requestsOf('hostile')[0].spec.systemInstruction, `${HOSTILE}\r\n`);
    assert.equal(
      sent('mapped'),
      'It is one. against one!, on counting one, in About one.. It is one.',
    );
    assert.equal(sent('own_sides'), 'A: one\nB: About one.');
    assert.equal(sent('candidate_first'), 'A: one?\nB: It is one.');
    assert.ok(sent('guided').includes(`Tone "a": ${HOSTILE}\n`));
    assert.match(sent('guided'), /09: Step number 9.\n10: Step number 10\.[^]*counting one/);

    const [{ autorater, spec }] = requestsOf('pair');
    assert.deepEqual([autorater.samplingCount, autorater.flipEnabled], [3, false]);
    assert.equal(spec.baselineResponseFieldName, 'baseline_model_response');
    assert.match(requestsOf('every_key')[0].autorater.autoraterModel, /models\/gemini-3.5-flash$/);
  });

  it('generates once for each candidate and the baseline, each from its own prompt', async () => {
    const candidate = (model, template, keys = '') =>
      `---\nmodel: gemini/${model}\n${keys}\n---\n${template}`;
    const { summaries, asked, generations, contexts } = await runEval(
      `dataset: rows.jsonl
candidates: [./warm.candidate.md, ./terse.candidate.md]
baseline: ./old.candidate.md
metrics: [bleu, { metric: bleu, name: old_bleu, column_mapping: { reference: response } }, fluency, pairwise_fluency]
qps: 400
retry_timeout: 5
experiment: support-prompts`,
      {
        'warm.candidate.md': candidate(
          'warm',
          'Kindly: {prompt}',
          'system_instruction: Be warm.\ngeneration_config: { temperature: 0.5 }',
        ),
        'terse.candidate.md': candidate('terse', 'Briefly: {meta.topic}'),
        'old.candidate.md': candidate('old', 'Old: {context}'),
      },
    );
    assert.equal(generations.length, 6);
    const warm = generations.find(({ model }) => model === 'warm');
    assert.deepEqual([warm.system, warm.body.generationConfig.temperature], ['Be warm.', 0.5]);
    const instances = asked.map(({ instance }) => instance);
    for (const expected of [
      { prediction: 'terse on Briefly: counting one', reference: 'one' },
      { prediction: 'terse on Briefly: counting one', reference: 'It is one.' },
      { prompt: 'Kindly: Say two.', response: 'warm on Kindly: Say two.' },
      {
        row_prompt: 'Say two.',
        response: 'warm on Kindly: Say two.',
        baseline_model_response: 'old on Old: About two.',
      },
    ]) {
      assert.ok(
        instances.some((each) => isDeepStrictEqual(each, expected)),
        JSON.stringify(expected),
      );
    }
    assert.equal(summaries[0].length, 4);
    assert.ok([...contexts.keys()].some((name) => name.endsWith('/contexts/support-prompts')));
  });

  it('runs the computed metrics, across both of its packages', async () => {
    const calls = [{ name: 'search', arguments: { q: 'x' } }];
    const trajectory = [{ tool_name: 'search', tool_input: { q: 'x' } }];
    const reply = { content: '', tool_calls: calls };
    const row = {
      response: reply,
      reference: reply,
      source: 'Hallo',
      predicted_trajectory: trajectory,
      reference_trajectory: trajectory,
    };
    const metrics = [
      ...[
        'exact_match',
        'bleu',
        'rouge_l_sum',
        'tool_call_valid',
        'tool_parameter_kv_match',
        'trajectory_recall',
      ],
      ...[
        '{ metric: rouge_3, use_stemmer: true }',
        'rouge_4',
        '{ metric: trajectory_single_tool_use, tool_name: search }',
      ],
      ...['{ metric: comet, source_language: de }', '{ metric: metricx, version: METRICX_24_SRC }'],
    ];
    const { summaries, asked } = await runEval(
      `dataset: rows.jsonl\nmetrics: [${metrics.join(', ')}]`,
      {
        'rows.jsonl': jsonl([row, { ...row, reference: null }]),
      },
    );
    const means = summaries[0].flatMap(Object.entries).filter(([key]) => key.endsWith('/mean'));
    assert.deepEqual(
      means.map(([, mean]) => mean),
      Array(metrics.length).fill(1),
    );
    assert.ok(asked.some(({ spec }) => spec.rougeType === 'rouge3' && spec.useStemmer));
    assert.deepEqual(
      JSON.parse(asked.find(({ metric }) => metric === 'bleu').instance.prediction),
      reply,
    );
  });

  it("reads a workbook's own sheet and header, and Parquet's decimals, dates and lists", async () => {
    const sent = async (name, template) => {
      const { asked } = await runEval(`dataset: ${name}\nmetrics: [./m.metric.md]`, {
        [name]: readFileSync(new URL(`../fixtures/datasets/${name}`, import.meta.url)),
        'm.metric.md': template,
      });
      return asked.map(fill);
    };
    assert.ok(
      (await sent('replies.xlsx', '{code} {score} {response}')).includes('007 0.3  two\nlines '),
    );
    assert.deepEqual(
      await sent('types.parquet', '{response} {id} {price} {day} {ok} {tags} {meta.lang}'),
      ['007 9007199254740993 1.50 2024-03-01 true ["a", "b"] de'],
    );
  });

  it('reads the same cells from each kind of text dataset', async () => {
    const rows = [
      { response: 'NA', reference: '007' },
      { response: 'é', reference: '2020-01-01' },
    ];
    const datasets = {
      'a.csv': '\uFEFFTitle\r\nresponse;reference\r\nNA;007\r\né;2020-01-01\r\n',
      'b.tsv': 'response\treference\nNA\t007\né\t2020-01-01\n',
      'c.jsonl': `\uFEFF${jsonl(rows)}`,
      'd.json': JSON.stringify(rows),
    };
    const evals = Object.keys(datasets).map((name) => [
      `${name}.eval.yaml`,
      `dataset: ${name}\nmetrics: [exact_match]`,
    ]);
    const folder = project({ ...datasets, ...Object.fromEntries(evals) });
    const { asked } = await run(
      folder,
      evals.map(([name]) => join(folder.root, name)),
    );
    const cells = asked.map(({ instance }) => `${instance.prediction} ${instance.reference}`);
    assert.deepEqual(cells.sort(), [...Array(4).fill('NA 007'), ...Array(4).fill('é 2020-01-01')]);
  });
});
