import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { choice, metricFile, useProjects, verdict } from '../cli/project.js';
import { assertClose } from '../support/close.js';
import { jsonl } from '../support/scratch.js';

const graded = (count, label = (i) => (i % 5) + 1) =>
  Array.from({ length: count }, (_, i) => ({
    response: `answer ${i}.`,
    'calm/human_rating': label(i),
  }));

const numberIn = ({ prompt }) => Number([...prompt.matchAll(/Grade.*?answer (\d+)/g)][0][1]);
const exact = (request) => verdict((numberIn(request) % 5) + 1);

describe('evalpad calibrate', function () {
  this.timeout(30_000);
  const open = useProjects();

  const openCalm = (rows, reply = exact, more = {}) =>
    open({ 'rows.jsonl': jsonl(rows), 'calm.metric.md': metricFile(), ...more }, { reply });

  async function calibrate(project, ...args) {
    const ended = await project.command('calibrate', ...args, '--json');
    assert.ok(ended.stdout, ended.stderr);
    return { ...ended, ...JSON.parse(ended.stdout).metrics };
  }

  it("finds Vertex AI's column, and pays only for labelled rows", async () => {
    const labels = { 0: 1, 1: '2', 2: '3.0', 7: ' 4 ', 8: 'NaN', 9: '' };
    const project = await openCalm(graded(50, (i) => labels[i]));
    const { calm, status } = await calibrate(project, 'calm.metric.md');
    assert.equal(status, 0);
    assert.equal(project.standIn.requests.length, 4);
    assert.deepEqual([calm.n, calm.accuracy, calm.mean_offset], [4, 0.75, -0.25]);
    assert.equal(calm.too_few_labels, true);
    const { stdout } = await project.command('calibrate', 'calm.metric.md');
    assert.match(stdout, /Too few labels to tell: 4 so far/);
    assert.equal(project.standIn.requests.length, 4);
  });

  it('reports a label off the scale with its row, and leaves it out', async () => {
    const project = await openCalm(graded(3, (i) => [1, 7, 3][i]));
    const { calm, stderr } = await calibrate(project, 'calm.metric.md');
    assert.match(stderr, /rows\.jsonl:2:1: warning: Row 2 .*"7" is not one of 1, 2, 3, 4, 5/);
    assert.deepEqual([calm.n, calm.left_out.off_scale], [2, 1]);
  });

  it('pays for no example and no unusable label, even where rows share a line', async () => {
    const rows = graded(6, (i) => [1, 2, 3, 9, 5][i]);
    const taught = (...numbers) => {
      const examples = numbers.map((i) => `<response> answer ${i}. </response> Correct score: 1`);
      return metricFile(`few_shot_examples: ${JSON.stringify(examples)}`);
    };
    const project = await openCalm([], exact, {
      'rows.json': JSON.stringify(rows),
      'calm.metric.md': taught(1),
      'other.metric.md': taught(4),
      'all.metric.md': taught(0, 1, 2, 4),
    });
    const flags = ['--dataset', 'rows.json', '--human', 'calm/human_rating'];
    const { calm } = await calibrate(
      project,
      'calm.metric.md',
      ...flags,
      '--against',
      'other.metric.md',
    );
    assert.deepEqual([calm.n, calm.accuracy, calm.comparison.n], [3, 1, 2]);
    assert.deepEqual(calm.left_out, { examples: 1, stale: 0, off_scale: 1, unscored: 0 });
    assert.deepEqual(project.standIn.requests.map(numberIn).sort(), [0, 0, 2, 2, 4]);

    for (const files of [['all.metric.md'], ['calm.metric.md', '--against', 'all.metric.md']]) {
      const { status, stderr } = await project.command('calibrate', ...files, ...flags);
      assert.match(stderr, /every labelled row as an example|not among its examples/);
      assert.equal(status, 2);
    }
    assert.equal(project.standIn.requests.length, 5);
  });

  it('refuses before any call when there is nothing to measure', async () => {
    const project = await openCalm([{ prompt: 'q', response: 'answer 1', grade: 2 }]);
    for (const [flags, message] of [
      [[], /no usable label in "calm\/human_rating".*--human COLUMN/],
      [['--human', 'grades'], /no column "grades"\. Did you mean "grade"/],
      [['--human', 'grade', '--model', 'local/writer'], /generated responses/],
      [['--human', 'grade', '--against', 'yesterday'], /no run "yesterday"/],
    ]) {
      const { status, stderr } = await project.command('calibrate', 'calm.metric.md', ...flags);
      assert.match(stderr, message);
      assert.equal(status, 2);
    }
    assert.equal(project.standIn.requests.length, 0);
  });

  it('leaves out a row without a verdict, and exits with 3', async () => {
    const reply = (request) => (numberIn(request) === 1 ? 'Unsure.' : exact(request));
    const { calm, status } = await calibrate(await openCalm(graded(3), reply), 'calm.metric.md');
    assert.deepEqual([calm.n, calm.accuracy, calm.left_out.unscored, status], [2, 1, 1, 3]);
  });

  it('compares with another judge, another version and a stored run', async () => {
    const isPoor = ({ model, prompt }) => model === 'poor' || prompt.includes('hastily');
    const reply = (request) =>
      isPoor(request) && numberIn(request) % 2
        ? verdict(((numberIn(request) + 2) % 5) + 1)
        : exact(request);
    const hasty = metricFile('', 'Grade hastily: <response>');
    const project = await openCalm(graded(40), reply, { 'hasty.metric.md': hasty });
    await project.command('run', 'hasty.metric.md', '--run-name', 'before');
    for (const against of ['local/poor', 'hasty.metric.md', 'before']) {
      const { calm } = await calibrate(project, 'calm.metric.md', '--against', against);
      const { n, own, other, difference, intervals } = calm.comparison;
      assert.deepEqual([n, own.accuracy, other.accuracy, difference.accuracy], [40, 1, 0.5, 0.5]);
      assert.ok(intervals.accuracy[0] > 0.3 && intervals.accuracy[1] < 0.7, against);
    }
    const { stdout } = await project.command('calibrate', 'calm.metric.md', '--against', 'before');
    assert.match(stdout, /agrees with people more than before, on 40 shared labels/);
  });

  it('shows that a judge favours length, or position, more than the labels', async () => {
    const rows = Array.from({ length: 40 }, (_, i) => ({
      baseline_model_response: `brief ${i}`,
      response: `a far more wordy answer ${i}`,
      'pick/human_pairwise_choice': i % 2 ? 'baseline' : 'CANDIDATE',
    }));
    const reply = ({ model, prompt }) =>
      choice(model === 'first' || prompt.startsWith('A: a far') ? 'A' : 'B');
    const template = 'A: {baseline_model_response}\nB: {response}';
    const project = await open(
      { 'rows.jsonl': jsonl(rows), 'pick.metric.md': template },
      { reply },
    );
    const flags = ['pick.metric.md', '--dataset', 'rows.jsonl', '--judge'];

    const { pick: wordy } = await calibrate(project, ...flags, 'local/wordy');
    assert.deepEqual([wordy.longer_win_rate_judge, wordy.longer_win_rate_human], [1, 0.5]);
    assert.ok(wordy.intervals.length_bias[0] > 0);
    assert.equal(wordy.position_consistency, 1);

    const { pick: first } = await calibrate(project, ...flags, 'local/first');
    assert.deepEqual([first.accuracy, first.accuracy_per_order], [0, 0.5]);
    assert.deepEqual([first.position_consistency, first.sample_agreement], [0, 1]);
  });

  it("runs as the examples' README says", async () => {
    const example = (name) =>
      readFileSync(new URL(`../../examples/${name}`, import.meta.url), 'utf8');
    const args = /^evalpad (calibrate .*)$/m.exec(example('README.md'))[1].split(' ');
    const files = Object.fromEntries([args[1], 'support.csv'].map((name) => [name, example(name)]));
    const project = await open(files, { reply: () => verdict(4) });
    const { stdout, stderr, status } = await project.command(...args);
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^resolution: agreement \d.* \d\d labels/);
    assert.doesNotMatch(stdout, /left out/);
  });

  describe('--predicted', () => {
    it("gives the figures of Vertex AI's own example, with no metric file", async () => {
      const csv = 'm/score,m/human_rating\n1.0,1\n2,1\n2,2\n3,3\n4,3\n,2\n';
      const project = await open({ 'scores.csv': csv });
      const { m } = await calibrate(project, 'scores.csv', '--predicted', 'm/score');
      assertClose([m.n, m.accuracy_balanced, m.f1_score_balanced], [5, 2 / 3, 2 / 3]);
      assert.deepEqual(
        m.confusion_matrix.map((row) => row.join('')),
        ['1100', '0100', '0011', '0000'],
      );
      assert.equal(project.standIn.requests.length, 0);
    });

    it('takes plain classes, and compares two columns', async () => {
      const csv = 'gold,old,new\nSpam,ham,spam\nham,ham,HAM\nspam,spam,spam\n';
      const project = await open({ 'mail.csv': csv });
      const flags = ['--predicted', 'new', '--human', 'gold', '--against', 'old'];
      const { new: found } = await calibrate(project, 'mail.csv', ...flags);
      assert.deepEqual(found.confusion_matrix_labels, ['ham', 'spam']);
      assertClose(found.comparison.difference.accuracy, 1 / 3);
    });

    it('says when its two columns are one, or are spelled in different ways', async () => {
      const project = await open({ 's.csv': 'score,gold\n1,Yes\n0,No\n' });
      const ask = (column) =>
        project.command('calibrate', 's.csv', '--human', 'gold', '--predicted', column);
      assert.match((await ask('score')).stderr, /no value in common, such as "1" and "yes"/);
      assert.match((await ask('Gold')).stderr, /"gold" cannot be both/);
    });

    it('needs no usable judge, but a scale that can be read', async () => {
      const judged = (judge) => metricFile().replace('local/judge', judge);
      const project = await openCalm([{ mean: 3.75, gold: 4 }], exact, {
        'far.metric.md': judged('vertex/projects/other/locations/global/endpoints/1'),
        'odd.metric.md': judged('nowhere'),
        'broken.metric.md': metricFile().replace('[1, 2, 3, 4, 5]', 'five'),
      });
      const flags = ['--predicted', 'mean', '--human', 'gold'];
      for (const name of ['far', 'odd']) {
        assert.equal((await calibrate(project, `${name}.metric.md`, ...flags))[name].accuracy, 1);
      }
      const { status, stderr } = await project.command('calibrate', 'broken.metric.md', ...flags);
      assert.match(stderr, /broken\.metric\.md:3:.*scale/);
      assert.equal(status, 2);
    });

    it("rates a mean on a metric's scale, though the judged text is not there", async () => {
      const project = await openCalm([
        { mean: 3.75, gold: 4 },
        { mean: 9, gold: 2 },
      ]);
      const flags = ['--predicted', 'mean', '--human', 'gold'];
      const { calm, stderr } = await calibrate(project, 'calm.metric.md', ...flags);
      assert.deepEqual([calm.n, calm.accuracy, calm.mean_absolute_error], [1, 1, 0.25]);
      assert.match(stderr, /Row 2 is left out: its mean "9"/);
    });
  });
});
