import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { locateRow } from '../../src/core/results/locate-row.js';
import { rowDetail, wholeText } from '../../src/core/results/row-detail.js';
import { trendsOf } from '../../src/core/results/trend.js';
import { rerunRow } from '../../src/core/run/rerun.js';
import { metricFile, verdict } from '../cli/project.js';
import { eventually } from '../editor/support/eventually.js';
import { jsonl } from '../support/scratch.js';
import { graded, PAIRWISE, useRuns } from './support.js';

const numbers = async (view, query) =>
  (await view.page(query, 0, 1000)).rows.map((it) => it.number);
const sliced = (metric, slice) => ({ slice: { run: 0, metric, slice } });

describe('the results view', () => {
  const project = useRuns();
  async function viewOf(rows, options, standIn) {
    const { run, view } = await project({}, standIn);
    return view(await run(rows, options));
  }

  it('sorts either way, with ties in dataset order and unscored rows last', async () => {
    const view = await viewOf(graded([3, null, 5, 1, 3, null]));
    const sorted = (descending) => numbers(view, { sort: { run: 0, metric: 'm', descending } });
    assert.deepEqual(await sorted(false), [4, 1, 5, 3, 2, 6]);
    assert.deepEqual(await sorted(true), [3, 1, 5, 4, 2, 6]);
    const { total, rows } = await view.page({}, 4, 10);
    assert.deepEqual([total, rows.map(({ number }) => number)], [6, [5, 6]]);
  });

  it('filters failed and unscored rows, and combines a filter with a search', async () => {
    const view = await viewOf(graded([3, null, 5, 1]), { metric: metricFile('pass: ">= 4"') });
    assert.deepEqual(await view.counts(), { failed: 2, unscored: 1, unsure: 0 });
    assert.deepEqual(await numbers(view, { filter: 'failed' }), [1, 4]);
    assert.deepEqual(await numbers(view, { filter: 'unscored' }), [2]);
    assert.deepEqual(await numbers(view, { filter: 'failed', search: 'EARNS 1' }), [4]);
  });

  it('shows tool calls as calls, whatever their shape, and keeps the cells as written', async () => {
    const call = { function: { name: 'track', arguments: '{"notify":true,"id":"7"}' } };
    const reference = [{ name: 'track', arguments: { id: 7, notify: true } }];
    const rows = [
      { response: { role: 'assistant', content: null, tool_calls: [call] }, reference },
      { response: { role: 'assistant', content: 'No idea.' }, reference },
      { response: '{"tool_calls": [{"name": "track", "argum', reference },
    ];
    const view = await viewOf(rows, { metrics: ['tool_name_match'] });
    assert.deepEqual(
      (await view.page({}, 0, 3)).rows.map(({ lanes }) => lanes[0].response),
      ['track(id: "7", notify: true)', 'No idea.', rows[2].response],
    );
    const detail = await rowDetail(view.set, 0);
    assert.equal(detail.reference.text, 'track(id: 7, notify: true)');
    assert.equal(await wholeText(view.set, 0, detail.reference.id), detail.reference.text);
    assert.deepEqual(JSON.parse(detail.others[0].text), rows[0].response);

    const plain = await viewOf(rows, { metrics: ['exact_match'] });
    assert.deepEqual(JSON.parse((await rowDetail(plain.set, 0)).reference.text), reference);
  });

  it('finds the rows whose samples disagree', async () => {
    let calls = 0;
    const reply = ({ prompt }) => verdict(prompt.includes('grade 2') && calls++ ? 5 : 1);
    const view = await viewOf(graded([1, 2]), { samplingCount: 2 }, { reply });
    assert.deepEqual(await numbers(view, { filter: 'unsure' }), [2]);
  });

  it('gives each bar of a histogram exactly the rows that it counted', async () => {
    const words = (count) => Array.from({ length: 10 }, (_, i) => (i < count ? `a${i}` : `b${i}`));
    // These scores sit on the bins' edges, give or take a rounding error.
    const rows = [...Array(11).keys()].map((count) => ({
      response: words(count).join(' '),
      reference: words(10).join(' '),
    }));
    const view = await viewOf(rows, { metrics: ['rouge_1'] });
    const [{ histogram }] = (await view.overview()).runs[0].manifest.summaries;
    const found = [];
    for (const [index, { from, to, count }] of histogram.entries()) {
      const slice = { kind: 'range', from, to, closed: index === histogram.length - 1 };
      const inBar = await numbers(view, sliced('rouge_1', slice));
      assert.equal(inBar.length, count);
      found.push(...inBar);
    }
    assert.deepEqual(found, await numbers(view, {}));
  });

  it('filters by a grade, a pairwise verdict and a confusion cell', async () => {
    const grade = sliced('m', { kind: 'range', from: 3, to: 3, closed: true });
    assert.deepEqual(await numbers(await viewOf(graded([3, 4, null, 2, 3])), grade), [1, 5]);

    const pairs = [
      ['good', 'poor'],
      ['poor', 'good'],
      ['good', 'good'],
    ];
    const rows = pairs.map(([response, it]) => ({
      response,
      baseline_model_response: it,
      reference: it,
    }));
    const pairwise = await viewOf(rows, { metric: PAIRWISE });
    assert.deepEqual(await numbers(pairwise, sliced('m', { kind: 'choice', choice: 'TIE' })), [3]);
    assert.deepEqual(await numbers(pairwise, { filter: 'failed' }), [2]);

    const classes = await viewOf(rows, { metrics: ['classification'] });
    const cell = { kind: 'confusion', reference: 'good', predicted: 'poor' };
    assert.deepEqual(await numbers(classes, sliced('classification', cell)), [2]);
  });

  it('serves a huge cell cut short, around a search hit, and whole on request', async () => {
    const response = `${'word '.repeat(1_000_000)}needle`;
    const view = await viewOf([{ response, reference: 'x' }], { metrics: ['exact_match'] });
    const page = await view.page({ search: 'needle' }, 0, 10);
    assert.match(page.rows[0].lanes[0].response, /^….{1,40}needle$/);
    const detail = await rowDetail(view.set, 0);
    assert.ok(JSON.stringify([page, detail]).length < 30_000);
    const { id, length } = detail.lanes[0].response;
    assert.equal(length, response.length);
    assert.ok((await wholeText(view.set, 0, id)) === response);
  });

  it('opens a run whole after its files have gone, whatever its columns are called', async () => {
    const { folder, run, view } = await project();
    const row = JSON.parse('{"__proto__":"p","constructor":{"a":1},"answer":"grade 4"}');
    const metric = metricFile('', '{__proto__} {answer}');
    const ids = await run([row], { metric });
    for (const name of ['rows.jsonl', 'm.metric.md']) rmSync(join(folder, name));
    const { inputs, others, lanes } = await rowDetail((await view(ids)).set, 0);
    const shown = [...inputs, lanes[0].response, ...others].map(({ label, text }) => [label, text]);
    assert.deepEqual(shown, [
      ['__proto__', 'p'],
      ['answer', 'grade 4'],
      ['constructor', '{\n  "a": 1\n}'],
    ]);
    assert.equal(lanes[0].outcomes[0].samples[0].explanation, 'It earns 4.');
  });

  it('follows a run as it goes, and counts the rows that it never reached', async () => {
    const reply = ({ prompt }) => (prompt.includes('grade 2') ? { fault: 'hang' } : verdict(1));
    const { run, view } = await project({}, { reply });
    const cancel = new AbortController();
    let ids;
    const onEvent = ({ runs }) => (ids ??= runs?.map(({ id }) => id));
    const running = run(graded([1, 2]), { onEvent, signal: cancel.signal });
    const live = await eventually(() => view(ids[0]));
    await eventually(async () => {
      await live.overview();
      const { rows } = await live.page({}, 0, 10);
      assert.deepEqual(
        rows.map(({ lanes }) => lanes[0].outcomes?.[0].score),
        [1, undefined],
      );
    });
    assert.deepEqual(await numbers(live, { filter: 'unscored' }), []);
    cancel.abort();
    await running;
    assert.equal((await live.overview()).runs[0].manifest.status, 'cancelled');
    assert.deepEqual(await numbers(live, { filter: 'unscored' }), [2]);
  });

  it('takes in a row that was run again', async () => {
    let score = 1;
    const { context, store, run, view } = await project({}, { reply: () => verdict(score) });
    const shown = await view(await run(graded([1, 2]), { metric: metricFile('pass: ">= 4"') }));
    assert.deepEqual(await numbers(shown, { filter: 'failed' }), [1, 2]);
    score = 5;
    await rerunRow(await store.openRun(shown.set.runs[0].manifest.id), 0, context);
    await shown.overview();
    assert.deepEqual(await numbers(shown, { filter: 'failed' }), [2]);
  });

  it('puts candidates side by side, and says why one gave no response', async () => {
    const candidate = (word) => `---\nmodel: local/writer\n---\n${word} {prompt}`;
    const files = {
      'one.candidate.md': candidate('One'),
      'two.candidate.md': candidate('Two'),
      'all.eval.yaml':
        'dataset: rows.jsonl\ncandidates: [./one.candidate.md, ./two.candidate.md]\nmetrics: [exact_match]',
    };
    const reply = ({ prompt }) => (prompt.startsWith('Two') ? { fault: 'blocked' } : 'yes');
    const { run, view } = await project(files, { reply });
    const both = await view(
      await run([{ prompt: 'q', reference: 'yes' }], { file: 'all.eval.yaml' }),
    );
    assert.deepEqual(
      (await both.overview()).runs.map(({ label }) => label),
      ['one', 'two'],
    );
    const [{ texts, lanes }] = (await both.page({}, 0, 1)).rows;
    assert.deepEqual(
      [texts, lanes.map(({ response }) => response)],
      [
        ['q', 'yes'],
        ['yes', ''],
      ],
    );
    assert.match(lanes[1].note.text, /blocked/);
    const [one, two] = (await rowDetail(both.set, 0)).lanes.map(({ response }) => response);
    assert.ok(one.tokens.output > 0 && one.latencyMs >= 0 && two.missing);
  });

  it('finds a row after lines have moved, and not once it has been edited', async () => {
    const row = { index: 1, line: 2, endLine: 2, cells: { response: 'b' } };
    const lineIn = (...texts) =>
      locateRow({ path: 'rows.jsonl', text: jsonl(texts.map((response) => ({ response }))) }, row);
    assert.equal(await lineIn('b', 'b', 'b'), 2);
    assert.equal(await lineIn('new', 'new', 'a', 'b'), 4);
    assert.equal(await lineIn('b', 'c'), 1);
    assert.equal(await lineIn('a', 'edited'), undefined);
  });

  it('plots a metric oldest first, and marks the runs that are not like the one before', async () => {
    const { run, store } = await project();
    await run(graded([1, 3]));
    await run(graded([3, 5]));
    await run(graded([3, 5]), { judge: 'local/other' });
    await run(graded([null]));
    const [{ runs }] = trendsOf(await store.listRuns());
    assert.deepEqual(
      runs.map(({ value, caveats }) => [value, ...caveats]),
      [[2], [4, 'dataset changed'], [4, 'metric changed']],
    );
  });
});
