// Every expected p-value and interval here is SciPy 1.17's: ttest_rel, or binomtest.
import assert from 'node:assert/strict';
import { againstBaseline, compareRuns } from '../../src/core/results/compare.js';
import { movedRows } from '../../src/core/results/moved-rows.js';
import { metricFile } from '../cli/project.js';
import { assertClose } from '../support/close.js';
import { evalpad } from '../support/command.js';
import { conformancePath, describeConformance } from '../support/conformance.js';
import { scratchFolder } from '../support/scratch.js';
import { graded, PAIRWISE, useRuns } from './support.js';

const THREE_METRICS = `dataset: rows.jsonl
metrics: [exact_match, classification, { metric: exact_match, name: again }]`;

const times = (count, value) => Array(count).fill(value);

describe('comparing two runs', () => {
  const project = useRuns();
  async function compare(a, b, optionsA, optionsB = optionsA) {
    const { run, view } = await project({ 'three.eval.yaml': THREE_METRICS });
    const { set } = await view(await run(a, optionsA), await run(b, optionsB));
    const comparison = await compareRuns(set, [0, 1]);
    return { ...comparison, ...comparison.metrics[0], set };
  }
  const conclusionOf = async (a, b, options) =>
    (await compare(graded(a), graded(b), options)).conclusion;

  it('gives a paired t test, and the rows that moved most each way', async () => {
    const found = await compare(graded([3, 4, 3, 2, 4, 3, 3, 1]), graded([4, 5, 3, 5, 4, 2, 5, 4]));
    assertClose(
      [found.delta, found.pValue, ...found.interval],
      [1.125, 0.06536793800277126, -0.0936994442767698, 2.34369944427677],
    );
    assert.deepEqual(
      [found.better, found.worse, found.same, found.conclusion],
      [5, 1, 2, 'unclear'],
    );
    const { better, worse } = await movedRows(found.set, [0, 1], 'm', 3);
    assert.deepEqual(
      [better, worse].map((rows) => rows.map(({ number }) => number)),
      [[4, 8, 7], [6]],
    );
  });

  it('says when rows with one id are not the same question', async () => {
    const rows = (grades, prompts) =>
      graded(grades).map((row, id) => ({ ...row, id, prompt: prompts[id] }));
    assert.deepEqual((await compare(rows([1, 2, 3], 'abc'), rows([2, 3, 4], 'abc'))).cautions, []);
    assert.deepEqual((await compare(rows([1, 2, 3], 'abc'), rows([2, 3, 4], 'axy'))).cautions, [
      'The inputs differ between the runs in 2 rows matched by id.',
    ]);
  });

  it('respects the direction of the metric, and a best value in the middle', async () => {
    const [low, high] = [times(8, 1), times(8, 3)];
    assert.equal(await conclusionOf(low, high), 'better');
    assert.equal(await conclusionOf(low, high, { metric: metricFile('best: low') }), 'worse');
    const metric = metricFile('best: 3');
    // Both have a mean of 3.
    const extremes = [...times(4, 1), ...times(4, 5)];
    assert.equal(await conclusionOf(high, extremes, { metric }), 'worse');
  });

  it('gives McNemar’s test for 0/1 scores, with Holm’s correction across metrics', async () => {
    const rows = (right) =>
      right.map((it, id) => ({ id, response: it ? 'yes' : 'no', reference: 'yes' }));
    const [a, b] = [rows([...times(9, 0), 1, 1, 0]), rows([...times(9, 1), 0, 1, 0])];
    const alone = await compare(a, b, { metrics: ['exact_match'] });
    assertClose([alone.pValue, alone.delta], [0.021484375, 8 / 12]);
    assert.deepEqual([alone.test, alone.conclusion], ['McNemar', 'better']);

    const among = await compare(a, b, { file: 'three.eval.yaml' });
    assertClose([among.pValue, among.adjustedPValue], [0.021484375, 3 * 0.021484375]);
    assert.equal(among.conclusion, 'unclear');
  });

  it('gives a sign test and Wilson’s interval for a pairwise metric', async () => {
    const rows = (wins) =>
      wins.map((won, id) => ({
        id,
        response: won ? 'good' : 'poor',
        baseline_model_response: won ? 'poor' : 'good',
      }));
    const [a, b] = [rows([...times(12, 0), 1, 1]), rows([...times(12, 1), 0, 0])];
    const found = await compare(a, b, { metric: PAIRWISE });
    assertClose(
      [found.pValue, found.delta, ...found.betterShareInterval],
      [0.012939453125, 10 / 14, 0.6005862050302965, 0.9599060787285351],
    );
    assert.deepEqual([found.test, found.conclusion], ['sign', 'better']);
    const findings = found.set.runs.map(({ manifest }) => againstBaseline(manifest)[0].conclusion);
    assert.deepEqual(findings, ['worse', 'better']);
  });

  it('withholds its conclusion when rows that one side failed on could reverse it', async () => {
    const [a, b] = [times(8, 3), times(8, 4)];
    // B leads by 8 points, and each failed row could cost it 4.
    assert.equal(await conclusionOf([...a, 5], [...b, null]), 'better');
    assert.equal(await conclusionOf([...a, 5, 5], [...b, null, null]), 'undecided');
    assert.equal(await conclusionOf([...a, null, null], [...b, 1, 1]), 'undecided');
    assert.equal(await conclusionOf([...b, null, null], [...a, 5, 5]), 'undecided');
    assert.equal(await conclusionOf([...a, 1, 1], [...b, null, null]), 'better');
    const metric = metricFile('best: low');
    assert.equal(await conclusionOf([...b, 1, 1], [...a, null, null], { metric }), 'undecided');
  });

  it('has no figures when no row was scored by both', async () => {
    const found = await compare(graded([3, null]), graded([null, 4]));
    assert.deepEqual(
      [found.delta, found.interval, found.pValue, found.oneSided],
      [null, null, null, 2],
    );
  });

  it('matches by a unique id in any order, and counts the rest', async () => {
    const rows = (ids) =>
      ids.map((id, i) => ({ id, prompt: `reworded ${i}`, response: `grade ${id}` }));
    const found = await compare(rows([1, 2, 3]), rows(['5', '4', '3', '2']));
    assert.deepEqual(found.matching, { by: 'id', matched: 2, unmatched: [1, 2] });
    assert.equal(found.same, 2);
    assert.match(found.cautions[0], /1 row of A and 2 of B/);
  });

  it('otherwise matches by inputs, whatever columns that nothing read may hold', async () => {
    const stamped = (rows, at) => rows.map((row) => ({ ...row, id: 'same', at }));
    const found = await compare(
      stamped(graded([1, 2, 3]), 1),
      stamped(graded([2, 3, 4]), 2).reverse(),
    );
    assert.deepEqual([found.matching.by, found.delta, found.better], ['inputs', 1, 3]);
  });

  it('never pairs rows only because they share a label', async () => {
    const rows = (texts) => texts.map((text) => ({ text, reference: 'yes', response: 'yes' }));
    const found = await compare(rows(['a', 'b', 'b']), rows(['c', 'b']), {
      metrics: ['exact_match'],
    });
    assert.deepEqual([...found.set.matchings[1].positions], [-1, 1, -1]);
  });

  it('matches runs that read different response columns of one dataset', async () => {
    const rows = graded([1, 2, 3]).map((row) => ({ ...row, other: 'grade 4' }));
    const found = await compare(
      rows,
      rows,
      {},
      { mapping: { response: 'other' }, rows: { kind: 'first', count: 2 } },
    );
    assert.deepEqual([found.matching.matched, found.delta], [2, 2.5]);
    assert.deepEqual(
      found.changes.map(({ subject, settings }) => [subject, settings]),
      [['candidate', [{ key: 'response column', before: 'response', after: 'other' }]]],
    );
  });

  it('says when the judge or the metric differs, and leaves out a changed scale', async () => {
    const rows = graded([1, 2]);
    const metric = metricFile('', 'Grade it: <response>');
    const found = await compare(rows, rows, {}, { metric, judge: 'local/other' });
    assert.match(found.cautions[0], /judge \(local\/judge, then local\/other\), text of m/);
    assert.deepEqual(found.changes[0].lines, ['-Grade this: {response}', '+Grade it: {response}']);

    const rescaled = await compare(rows, rows, {}, { metric: metricFile().replace(', 4, 5', '') });
    assert.deepEqual(rescaled.metrics, []);
    assert.match(rescaled.cautions.at(-1), /m is not compared: its scale or direction changed/);
  });

  it('is printed by the command, with hostile cells made inert', async () => {
    const { folder, run } = await project();
    const rows = (grade) => graded(times(8, grade)).map((row) => ({ ...row, prompt: '\x1b[2Jq' }));
    const ids = [...(await run(rows(2))), ...(await run(rows(4)))];
    const { status, stdout } = await evalpad(['compare', ...ids], { cwd: folder });
    assert.equal(status, 0);
    assert.match(stdout, /m: better\n {2}2 to 4 \(mean\): \+2/);
    assert.ok(stdout.includes('[2Jq') && !stdout.includes('\x1b'));
    const unknown = await evalpad(['compare', ids[0], 'absent'], { cwd: folder });
    assert.equal(unknown.status, 2);
    assert.match(unknown.stderr, /no run "absent"/);
  });
});

describeConformance('evalpad compare', () => {
  it('gives SciPy’s figures for two systems’ translations', async () => {
    const store = ['--store', scratchFolder(), '--json'];
    const json = async (...args) => JSON.parse((await evalpad([...args, ...store])).stdout);
    const scoring = ['bleu', 'chrf', 'rouge_l_sum'].flatMap((name) => ['--metric', name]);
    const run = async (...more) =>
      (await json('run', conformancePath('translation-de-en.jsonl'), ...scoring, ...more)).runs[0]
        .id;
    const baseline = await run('--map', 'response=baseline_model_response');
    const { metrics, matched, cautions } = await json('compare', baseline, await run());
    assert.deepEqual([matched, cautions], [1984, []]);
    const expected = {
      bleu: [0.21800714300328228, -0.01094850394588576, 0.0024991075772460994],
      chrf: [0.8418483497540383, -0.004596486162506436, 0.0056378729428145456],
      rouge_l_sum: [0.5620654456378232, -0.003961369052749955, 0.007287390477755095],
    };
    for (const [name, figures] of Object.entries(expected)) {
      const { p_value, ci95_low, ci95_high, better, worse, same } = metrics[name];
      assertClose([p_value, ci95_low, ci95_high], figures);
      assert.equal(better + worse + same, 1984);
    }
  });
});
