import assert from 'node:assert/strict';
import { calibrate } from '../../src/core/calibration/calibrate.js';
import { examplesIn } from '../../src/core/calibration/examples.js';
import { LabelledRun } from '../../src/core/calibration/labelled-run.js';
import { appendToKey, applyEdits } from '../../src/core/files/write.js';
import { Store } from '../../src/core/store/store.js';
import { metricFile, useProjects, verdict } from '../cli/project.js';
import { jsonl } from '../support/scratch.js';

// Responses repeat, so only the prompt tells these rows apart.
const ROWS = [
  { prompt: 'Is it red?', response: 'Yes', context: 'A red bicycle' },
  { prompt: 'Is it new?', response: 'Yes', context: 'An old bicycle' },
  { prompt: 'Is it\nfast?', response: 'No', context: 'A slow bicycle' },
];
const TEMPLATE = 'Grade {response} as an answer to {prompt}';

describe('the labels of a run', function () {
  this.timeout(30_000);
  const open = useProjects();
  const reply = ({ model }) => (model === 'judge' ? verdict(3) : `Written by ${model}`);
  let project;

  beforeEach(async () => {
    const files = { 'rows.jsonl': jsonl(ROWS), 'calm.metric.md': metricFile('', TEMPLATE) };
    project = await open(files, { reply });
  });

  async function run(files = {}, ...flags) {
    for (const [name, text] of Object.entries(files)) project.write(name, text);
    const { runs } = await project.run('calm.metric.md', ...flags);
    const stored = await new Store({ root: project.folder }).openRun(runs[0].id);
    const labelled = new LabelledRun([stored], 'calm');
    const rows = async (examples = []) => (await labelled.read(undefined, examples)).rows;
    const id = (position) => `${runs[0].id}/${position}`;
    return {
      ...{ labelled, rows, id },
      labels: async () =>
        (await rows()).map(({ label, stale }) => label ?? (stale ? 'stale' : null)),
      async give(...labels) {
        for (const [i, label] of labels.entries()) await labelled.label(await rows(), id(i), label);
      },
    };
  }

  it('follow their text when rows move, columns are renamed and line ends change', async () => {
    await (await run()).give(1, 2, '3.0');
    const moved = ROWS.toReversed().map(({ prompt, response }) => ({
      question: prompt.replace('\n', '\r\n'),
      response,
    }));
    const again = await run({ 'rows.jsonl': jsonl(moved) }, '--map', 'prompt=question');
    assert.deepEqual(await again.labels(), [3, 2, 1]);
  });

  it('outlive a template that reads more columns, or fewer', async () => {
    await (await run()).give(1, 2, 3);
    for (const template of [`Given {context}: ${TEMPLATE}`, 'Grade {response}']) {
      const again = await run({ 'calm.metric.md': metricFile('', template) });
      assert.deepEqual(await again.labels(), [1, 2, 3], template);
    }
  });

  it('turn stale when the response or an input changes, until given again', async () => {
    await (await run()).give(1, 2, 3);
    const edited = [
      { ...ROWS[2], response: 'Quite' },
      { ...ROWS[1], prompt: 'Is it old?' },
      ROWS[0],
    ];
    const again = await run({ 'rows.jsonl': jsonl(edited) });
    assert.deepEqual(await again.labels(), ['stale', 'stale', 1]);
    assert.equal(calibrate(again.labelled.metric, await again.rows()).n, 1);
    await again.give(5);
    assert.deepEqual(await again.labels(), [5, 'stale', 1]);
  });

  it("never displace another candidate's, and no column describes a generated response", async () => {
    const rows = ROWS.map((row) => ({ ...row, 'calm/human_rating': 4 }));
    const own = await run({ 'rows.jsonl': jsonl(rows) });
    const terse = await run({}, '--model', 'local/terse');
    const warm = await run({}, '--model', 'local/warm');
    await terse.give(1, 1);
    await warm.give(5);
    await own.give(2);
    assert.deepEqual(await own.labels(), [2, 4, 4]);
    assert.deepEqual(await terse.labels(), [1, 1, null]);
    assert.deepEqual(await warm.labels(), [5, null, null]);
  });

  it('cover every row with the same text, and count once', async () => {
    const { give, labels, labelled, rows } = await run({ 'rows.jsonl': jsonl([ROWS[0], ROWS[0]]) });
    await give(3);
    assert.deepEqual(await labels(), [3, 3]);
    const { n, leftOut } = calibrate(labelled.metric, await rows());
    assert.deepEqual([n, leftOut.unscored], [1, 0]);
  });

  it('can be changed and taken back, but not put off the scale or on another run', async () => {
    const { give, labels, labelled, rows } = await run();
    await give(1, 2);
    await give(4, null);
    await assert.rejects(give(6), /must be one of 1, 2, 3, 4, 5/);
    await assert.rejects(labelled.label(await rows(), 'other/0', 1), /not in the run on view/);
    assert.deepEqual(await labels(), [4, null, null]);
  });

  it('keep the verdict out of a card until it has a label', async () => {
    const { give, labelled, rows, id } = await run();
    const card = async () => JSON.stringify(await labelled.turn(await rows(), id(0), false));
    assert.doesNotMatch(await card(), /Because|score/);
    await give(1);
    assert.match(await card(), /Because/);
  });

  it('leave the figures once their row is an example, and only that row', async () => {
    const { give, labelled, rows, id } = await run();
    await give(1, 2, 3);
    const text = project.read('calm.metric.md');
    const example = await labelled.example(await rows(), id(1));
    const taught = applyEdits(text, appendToKey(text, 'metric', 'few_shot_examples', example));
    const marked = (await rows(examplesIn(taught))).map(({ row }) => !!row.isExample);
    assert.deepEqual(marked, [false, true, false]);

    const cut = example.replace('Is it new?', 'Is it n…');
    assert.deepEqual(
      (await rows([cut])).map(({ row }) => !!row.isExample),
      marked,
    );
    const [sameResponse] = await (await run({}, '--limit', '1')).rows([example]);
    assert.ok(!sameResponse.row.isExample);

    project.write('calm.metric.md', taught);
    const { stdout } = await project.command('calibrate', 'calm.metric.md', '--json');
    const { n, left_out } = JSON.parse(stdout).metrics.calm;
    assert.deepEqual([n, left_out.examples], [2, 1]);
    assert.match(project.standIn.requests.at(-1).prompt, /Is it new\?[^]*Correct score: 2/);
  });
});
