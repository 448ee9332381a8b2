import assert from 'node:assert/strict';
import { join } from 'node:path';
import { marked } from 'marked';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { startEngine } from './engine.js';

const EVAL = `dataset: rows.jsonl
metrics:
  - exact_match
  - { metric: ./length.metric.js, scale: { min: 0, max: 9 }, best: low }
`;
const ROWS = ['a', 'bbbbb', 'ccccccccc', null].map((response) => ({ response, reference: 'a' }));
const MANY = Array.from({ length: 5000 }, (_, i) => ({ response: `${i}`, reference: 'x' }));

describe('inline scores', () => {
  const root = scratchFolder({
    'rows.jsonl': jsonl(ROWS),
    'many.jsonl': jsonl(MANY),
    'rows.csv': 'response,reference\n"a\nb","a\nb"\n\nc,d\ne,e\n',
    'a.eval.yaml': EVAL,
    'length.metric.js':
      "export default ({ response }) => ({ score: response.length, explanation: '![a](http://a.b)\\n\\n    # $(bug) <b>' });",
  });
  const path = (name) => join(root, name);
  const host = startEngine(root);
  const { engine } = host;
  const run = (name, more) =>
    engine.run({ file: path(name), ...more }, Infinity, () => {}, new AbortController().signal);

  async function shown(name, range = [1, 99]) {
    await engine.updateScores(path(name));
    const lines = await engine.scoresWithin(path(name), [range]);
    return lines.map(({ line, chips }) => `${line}: ${chips.map(({ text }) => text).join(' ')}`);
  }

  before(() => run('a.eval.yaml'));
  afterEach(() => (host.unsaved = {}));
  after(() => host.stop());

  it("mark each score by its metric's direction", async () => {
    assert.deepEqual(await shown('rows.jsonl'), [
      '1: ● exact_match 1 ● length 1',
      '2: ○ exact_match 0 ◐ length 5',
      '3: ○ exact_match 0 ○ length 9',
      '4: ? exact_match unscored ? length unscored',
    ]);
    assert.deepEqual(await engine.updateScores(path('rows.jsonl')), { bad: [2, 3], unscored: [4] });
    assert.equal(await engine.nextLowRow(path('rows.jsonl'), 2, -1), 4);
  });

  it('keep an explanation as text', async () => {
    const [, hover] = await engine.explainScores(path('rows.jsonl'), 1);
    const tags = marked.parse(hover).match(/<\w+/g);
    assert.deepEqual(new Set(tags), new Set(['<p', '<strong']));
    assert.match(hover, /lower is better/);
  });

  it('stay on the other rows while one line is broken', async () => {
    host.unsaved[path('rows.jsonl')] = jsonl(ROWS).replace('"bbbbb"', '"bbbbb');
    assert.deepEqual(
      (await shown('rows.jsonl')).map((line) => parseInt(line)),
      [1, 3, 4],
    );
  });

  it('turn stale for the one metric whose entry changed', async () => {
    host.unsaved[path('a.eval.yaml')] = `# A note.\n${EVAL.replace('low', 'high')}`;
    assert.equal((await shown('rows.jsonl'))[0], '1: ● exact_match 1 ↻ length 1');
    const summaries = await engine.fileSummaries(path('a.eval.yaml'));
    assert.deepEqual(
      summaries.map(({ line, isStale }) => [line, isStale]),
      [
        [4, false],
        [5, true],
      ],
    );
    assert.match(summaries[1].text, /^mean 5 .* 3 of 4 scored$/);
  });

  it("sit on a row's first line, and lay a run of some rows over the last whole one", async () => {
    const metrics = ['exact_match'];
    await run('rows.csv', { metrics });
    host.unsaved[path('rows.csv')] = 'response,reference\n"a\nb","a\nb"\n\nd,d\ne,e\n';
    assert.deepEqual(await shown('rows.csv'), [
      '2: ● exact_match 1',
      '6: ↻ exact_match 0',
      '7: ● exact_match 1',
    ]);
    await run('rows.csv', { metrics, rows: { kind: 'lines', ranges: [[6, 6]] } });
    assert.deepEqual(await shown('rows.csv'), [
      '2: ● exact_match 1',
      '6: ● exact_match 1',
      '7: ● exact_match 1',
    ]);
  });

  it('send the host only the lines asked for, and a bounded ruler', async () => {
    await run('many.jsonl', { metrics: ['exact_match'] });
    assert.deepEqual(await shown('many.jsonl', [4000, 4001]), [
      '4000: ○ exact_match 0',
      '4001: ○ exact_match 0',
    ]);
    assert.equal((await engine.updateScores(path('many.jsonl'))).bad.length, 500);
  });

  it('leave out the names of three or more, so that the row stays in view', async () => {
    await run('rows.csv', { metrics: ['exact_match', 'rouge_1', 'token_f1'] });
    assert.deepEqual(await shown('rows.csv'), [
      '2: ● 1 ● 1 ● 1',
      '6: ○ 0 ○ 0 ○ 0',
      '7: ● 1 ● 1 ● 1',
    ]);
  });
});
