import assert from 'node:assert/strict';
import { diagnostics, quickFixes } from '../../src/server/features/diagnostics.js';
import { hover } from '../../src/server/features/hover.js';
import { definition, links, references } from '../../src/server/features/navigation.js';
import { outline } from '../../src/server/features/outline.js';
import { prepareRename, rename } from '../../src/server/features/rename.js';
import { semanticTokens, TOKEN_TYPES } from '../../src/server/features/semantic-tokens.js';
import { open } from './marked.js';

const EVAL = 'all.eval.yaml';

async function at(feature, ...file) {
  const opened = await open(...file);
  return { ...opened, result: feature(opened.analysis, opened.cursor) };
}

const fixesAt = (analysis, cursor) => quickFixes(analysis, { start: cursor, end: cursor });
const editsOf = ({ changes }) => Object.values(changes)[0];

describe('diagnostics and quick fixes', () => {
  it('offer to change, map or escape an unknown placeholder', async () => {
    const { result, apply } = await at(fixesAt, '😀\r\n<respo|nes>');
    assert.deepEqual(
      result.map(({ title }) => title),
      [
        'Change to response',
        'Map respones to response',
        'Send it as text',
        'Choose a column for respones…',
      ],
    );
    assert.equal(apply(editsOf(result[0].edit)), '😀\r\n<response>');
  });

  it('offer to choose a dataset, in one hint', async () => {
    const { result, analysis } = await at(fixesAt, '|{a} {b} {response}', undefined, {
      state: { selectedDataset: undefined },
    });
    assert.deepEqual(
      diagnostics(analysis).map(({ code, severity }) => [code, severity]),
      [['no-dataset', 4]],
    );
    assert.equal(result[0].command.command, 'evalpad.selectDataset');
  });

  it('ask for consent through the editor', async () => {
    const judge = 'vertex/projects/p/locations/l/endpoints/1';
    const { result } = await at(fixesAt, `---\njudge: |${judge}\n---\n{response}`);
    assert.deepEqual(result[0].command.arguments, [judge]);
  });

  it('link to the first row that lacks a column', async () => {
    const { result, place } = await at(diagnostics, '{response} {ground_truth}');
    assert.equal(place(result[0].relatedInformation[0].location), 'rows.jsonl:1:0');
  });

  it('say that the dataset is broken where it is named', async () => {
    const files = { 'bad.jsonl': '{"response": 1}\n{oops}\n' };
    const { result, textAt, place } = await at(
      diagnostics,
      '---\ndataset: bad.jsonl\n---\n{response}',
      undefined,
      { files },
    );
    assert.deepEqual(
      result.map(({ range }) => textAt(range)),
      ['bad.jsonl'],
    );
    assert.match(place(result[0].relatedInformation[0].location), /^bad\.jsonl:1:/);
  });
});

describe('hover', () => {
  for (const [marked, expected, name] of [
    ['{ground_|truth}', /Ground Truth[^]*text · filled in 1 of 2 rows \(50(\.0)?%\)[^]*- Hey/],
    ['<meta.to|pic>', /greeting\n- parting/],
    ['---\ncolumn_mapping: { response: pro|mpt }\n---\n{response}', /- Hi/],
    ['---\nsampling_|count: 2\n---\n{response}', /from 1 to 32/],
    ['dataset: data/mo|re.csv', /1 row\b[^]*prompt, response/, EVAL],
    ['metrics: [bleu, ./ca|lm.metric.md]', /How calm[^]*Inputs: prompt, response/, EVAL],
    ['metrics: [bl|eu]', /\*\*bleu\*\* · computed/, EVAL],
    ['metrics: [{ metric: bleu, token|izer: zh }]', /Default: /, EVAL],
  ]) {
    it(`explains ${JSON.stringify(marked)}`, async () => {
      assert.match((await at(hover, marked, name)).result.contents.value, expected);
    });
  }

  it("keeps a dataset's text as text", async () => {
    const { value } = (await at(hover, '{resp|onse}')).result.contents;
    assert.match(value, /command/);
    assert.doesNotMatch(value, /(?<!\\)[[<]/);
  });

  it('says nothing on text', async () => {
    assert.equal((await at(hover, '{response} <b|r>')).result, undefined);
  });
});

describe('navigation', () => {
  const places = async (...args) => {
    const { result, place } = await at(...args);
    return result.map(place);
  };

  it('goes to a column, a metric or a candidate', async () => {
    assert.deepEqual(await places(definition, '---\ndataset: data/more.csv\n---\n{resp|onse}'), [
      'more.csv:0:7',
    ]);
    assert.deepEqual(await places(definition, 'metrics: [./ca|lm.metric.md]', EVAL), [
      'calm.metric.md:0:0',
    ]);
    assert.deepEqual(await places(definition, 'metrics: [flu|ency]', EVAL), [
      'fluency.metric.md:0:0',
    ]);
    assert.deepEqual(await places(definition, 'baseline: ./te|rse.candidate.md', EVAL), [
      'terse.candidate.md:0:0',
    ]);
  });

  it('finds what reads a column, under any spelling and in named files', async () => {
    assert.deepEqual(await places(references, '{resp|onse} {prompt}\n{{ prediction }}'), [
      'm.metric.md:0:1',
      'm.metric.md:1:3',
    ]);
    const text = 'column_mapping: { resp|onse: meta }\nmetrics: [./calm.metric.md]';
    assert.deepEqual(await places(references, text, EVAL), [
      'all.eval.yaml:0:18',
      'all.eval.yaml:0:28',
      'calm.metric.md:4:10',
    ]);
  });

  it('links the files that exist', async () => {
    const text = 'dataset: rows.jsonl\nmetrics: [bleu, ./calm.metric.md, ./none.metric.md]';
    const { result, textAt } = await at(links, text, EVAL);
    assert.deepEqual(
      result.map(({ range }) => textAt(range)),
      ['rows.jsonl', './calm.metric.md'],
    );
  });

  it('outlines keys, entries, headings and placeholders', async () => {
    const tree = (symbols) =>
      symbols.map(({ name, children }) => (children?.length ? { [name]: tree(children) } : name));
    const metric = '---\ncolumn_mapping: { a: prompt }\n---\n{a}\n# Reply\n{response}';
    assert.deepEqual(tree((await at(outline, metric)).result), [
      { column_mapping: ['a'] },
      'a',
      { Reply: ['response'] },
    ]);
    assert.deepEqual(tree((await at(outline, 'qps:\nmetrics: [bleu]', EVAL)).result), [
      'qps',
      { metrics: ['bleu'] },
    ]);
  });
});

describe('rename', () => {
  const renamed = async (marked, name, options) => {
    const { result, apply } = await at(
      (...args) => rename(...args, name),
      marked,
      undefined,
      options,
    );
    return result.refusal ?? apply(editsOf(result));
  };

  for (const [marked, name, expected] of [
    [
      '{pro|mpt} {{ prompt }} {response}',
      'ask',
      '---\ncolumn_mapping:\n  ask: prompt\n---\n{ask} {{ ask }} {response}',
    ],
    ['{me|ta.topic}', 'info', '---\ncolumn_mapping:\n  info: meta\n---\n{info.topic}'],
    ['{pro|mpt}', 'Prompt', '{Prompt}'],
    ['{resp|ones}', 'response', '{response}'],
    [
      '---\ncolumn_mapping: { a: prompt } # why\n---\n<|a>',
      'b',
      '---\ncolumn_mapping: { b: prompt } # why\n---\n<b>',
    ],
    ['{pro|mpt} {response}', 'response', 'This file already has a placeholder named response.'],
  ]) {
    it(`turns ${JSON.stringify(marked)} into ${name}`, async () =>
      assert.equal(await renamed(marked, name), expected));
  }

  it('keeps a pair a pair', async () => {
    const files = { 'rows.jsonl': '{"response": 1, "baseline_model_response": 2}' };
    const text = await renamed('{base|line_model_response} {response}', 'old', { files });
    const { analysis } = await open(text, undefined, { files });
    assert.deepEqual(
      [analysis.problems, analysis.own.value.pair],
      [[], { baseline: 'old', candidate: 'response' }],
    );
  });

  it('starts only on a placeholder', async () => {
    const { result, textAt } = await at(prepareRename, '{meta.to|pic}');
    assert.equal(textAt(result), 'meta');
    assert.equal((await at(prepareRename, 'te|xt {response}')).result, undefined);
  });
});

describe('semantic tokens', () => {
  it('tell a bound placeholder from text', async () => {
    const { data } = (await at(semanticTokens, '{response} <br>\n<prompt> {nothing}')).result;
    const [bound, text] = ['placeholder', 'templateText'].map((type) => TOKEN_TYPES.indexOf(type));
    assert.deepEqual(data, [
      0,
      0,
      10,
      bound,
      0,
      0,
      11,
      4,
      text,
      0,
      1,
      0,
      8,
      bound,
      0,
      0,
      9,
      9,
      text,
      0,
    ]);
  });
});
