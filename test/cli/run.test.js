import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { conformancePath, conformanceRows, describeConformance } from '../support/conformance.js';
import { jsonl } from '../support/scratch.js';
import { KEYS } from '../support/stand-in.js';
import { metricFile, responses, useProjects, verdict } from './project.js';

const pairs = jsonl([
  { response: 'the cat sat', reference: 'the cat sat' },
  { response: 'a dog', reference: 'the cat' },
]);

describe('evalpad run', () => {
  const project = useProjects();
  const judged = (rows, reply, keys) =>
    project({ 'rows.jsonl': jsonl(rows), 'm.metric.md': metricFile(keys) }, { reply });

  it('scores a dataset with no key, and prints a table', async () => {
    const { command } = await project({ 'rows.jsonl': pairs });
    const { status, stdout, stderr } = await command(
      'run',
      'rows.jsonl',
      '--metric',
      'exact_match',
    );
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, /exact_match +0\.500 +0\.095 to 0\.905 +2 of 2 scored/);
  });

  it('leaves a row with a null cell unscored, names its line and exits 3', async () => {
    const { run } = await project({
      'rows.jsonl': `${pairs}\n{"response":"x","reference":null}\n`,
    });
    const { status, stderr, figures, rows } = await run('rows.jsonl', '--metric', 'exact_match');
    assert.equal(status, 3);
    assert.match(stderr, /^rows\.jsonl:4:1: .*no "reference"/m);
    assert.equal(figures['exact_match/mean'], 0.5);
    assert.deepEqual(
      rows.map((row) => row['exact_match/score']),
      [1, 0, null],
    );
  });

  it('says which flag maps a missing column', async () => {
    const { command, run } = await project({ 'rows.csv': 'response,ground_truth\na,a\n' });
    const { status, stderr } = await command('run', 'rows.csv', '--metric', 'bleu');
    assert.equal(status, 2);
    assert.match(stderr, /--map reference=ground_truth/);
    const { figures } = await run(
      'rows.csv',
      '--metric',
      'exact_match',
      '--map',
      'reference=ground_truth',
    );
    assert.equal(figures['exact_match/mean'], 1);
  });

  for (const [what, files, place] of [
    [
      'a template with an error',
      { 'm.metric.md': metricFile('', 'Grade <respones>') },
      /^m\.metric\.md:8:\d+: /,
    ],
    [
      'a broken last line',
      { 'rows.jsonl': `${jsonl(responses(2))}{"response": \n` },
      /^rows\.jsonl:3:\d+: /,
    ],
  ]) {
    it(`makes no call for ${what}`, async () => {
      const clean = { 'rows.jsonl': jsonl(responses(2)), 'm.metric.md': metricFile() };
      const { command, standIn } = await project({ ...clean, ...files });
      const { status, stderr } = await command('run', 'm.metric.md');
      assert.deepEqual([status, standIn.requests.length], [2, 0]);
      assert.match(stderr, place);
    });
  }

  it('puts each outcome on its own row when one is blocked and replies arrive out of order', async () => {
    const numberIn = ({ prompt }) => Number(/answer (\d)/.exec(prompt)[1]);
    const { run } = await project(
      { 'rows.jsonl': jsonl(responses(5)), 'm.metric.md': metricFile() },
      {
        reply: (it) => (numberIn(it) === 2 ? { fault: 'blocked' } : verdict(numberIn(it) + 1)),
        latency: (it) => 100 - 20 * numberIn(it),
      },
    );
    const { rows, status } = await run('m.metric.md', '--judge', 'gemini/judge');
    assert.deepEqual(
      rows.map((row) => row['m/score']),
      [1, 2, null, 4, 5],
    );
    assert.match(rows[2]['m/error'], /block/i);
    assert.equal(status, 3);
  });

  it('averages the scored rows only, and shows an unreadable reply', async () => {
    const reply = ({ prompt }) => (prompt.includes('answer 0') ? verdict(5) : 'I cannot tell.');
    const { figures, rows } = await (await judged(responses(2), reply)).run('m.metric.md');
    assert.deepEqual([figures['m/mean'], figures['m/scored'], figures['m/std']], [5, 1, null]);
    assert.equal(rows[1]['m/unreadable_reply'], 'I cannot tell.');
  });

  it('has no mean when every row fails, and the run still opens', async () => {
    const { run, command } = await judged(responses(2), () => 'No.');
    const { figures, status, runs } = await run('m.metric.md');
    assert.deepEqual([figures['m/mean'], status], [null, 3]);
    assert.match((await command('runs', 'show', runs[0].id)).stdout, /0 of 2 scored/);
  });

  it('decides a pass by the score, whatever the reply claims', async () => {
    const { run } = await judged(responses(1), () => '{"score":1,"pass":true}', 'pass: ">= 3"');
    assert.equal((await run('m.metric.md')).figures['m/pass_rate'], 0);
  });

  it('chooses the first rows, or the same sample for the same seed', async () => {
    const { run } = await judged(responses(30));
    const chosen = async (...flags) =>
      (await run('m.metric.md', ...flags)).rows.map((it) => it.response);
    assert.deepEqual(await chosen('--limit', '2'), ['answer 0', 'answer 1']);
    const sample = await chosen('--sample', '5', '--seed', '1');
    assert.equal(sample.length, 5);
    assert.deepEqual(await chosen('--sample', '5', '--seed', '1'), sample);
    assert.notDeepEqual(await chosen('--sample', '5', '--seed', '2'), sample);
  });

  it('counts exactly the calls that a run then makes, and prices them', async () => {
    const { run, command, standIn } = await judged([...responses(4), ...responses(1)]);
    await run('m.metric.md', '--limit', '1', '--sampling-count', '2');
    const flags = ['m.metric.md', '--sampling-count', '3'];
    const dry = await command('run', ...flags, '--dry-run', '--json', '--price', 'local/judge=1,2');
    const { calls, input_tokens, output_tokens, cost } = JSON.parse(dry.stdout);
    assert.deepEqual([calls, standIn.requests.length], [10, 2]);
    assert.equal(cost, (input_tokens + 2 * output_tokens) / 1e6);
    assert.equal((await run(...flags)).calls.length, 10);
  });

  it('names the model that has no price', async () => {
    const { command } = await judged(responses(1));
    const { stderr } = await command('run', 'm.metric.md', '--dry-run', '--price', 'judge=1,2');
    assert.match(stderr, /needs a --price for local\/judge\./);
  });

  it('does not print a tiny mean as zero', async () => {
    const { command } = await project({
      'rows.jsonl': pairs,
      'cost.metric.js': 'export default () => 0.000015;',
    });
    const { stdout } = await command('run', 'rows.jsonl', '--metric', 'cost.metric.js');
    assert.match(stdout, /cost +0\.000015 /);
  });

  it('asks for a key before it starts, unless every reply is cached', async () => {
    const { run, command, env } = await judged(responses(2));
    await run('m.metric.md', '--judge', 'gemini/judge', '--limit', '1');
    delete env.GEMINI_API_KEY;
    assert.equal((await run('m.metric.md', '--judge', 'gemini/judge', '--limit', '1')).status, 0);
    const { status, stderr } = await command('run', 'm.metric.md', '--judge', 'gemini/judge');
    assert.equal(status, 2);
    assert.match(stderr, /GEMINI_API_KEY/);
    assert.equal(JSON.parse((await command('runs', '--json')).stdout).runs.length, 2);
  });

  it('writes the key nowhere', async () => {
    const reply = ({ prompt }) =>
      prompt.includes('answer 0') ? verdict(3) : { status: 400, message: `Bad: ${KEYS.gemini}` };
    const { command, folder } = await judged(responses(2), reply);
    const outputs = ['jsonl', 'csv', 'md', 'html', 'xml'].flatMap((it) => [
      '--output',
      `out.${it}`,
    ]);
    const { stdout, stderr } = await command(
      'run',
      'm.metric.md',
      '--judge',
      'gemini/j',
      ...outputs,
    );
    const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
    const texts = files.filter((it) => statSync(it).isFile()).map((it) => readFileSync(it, 'utf8'));
    assert.ok(texts.length > 10);
    assert.ok(![stdout, stderr, ...texts].join().includes(KEYS.gemini));
  });

  it('keeps its store out of git, and reuses no reply once git tracks it', async () => {
    const { run, folder } = await judged(responses(2));
    const git = (...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8' });
    git('init', '--quiet');
    await run('m.metric.md');
    assert.doesNotMatch(git('status', '--porcelain'), /\.evalpad/);
    git('add', '--force', '.evalpad');
    const { calls, stderr } = await run('m.metric.md');
    assert.equal(calls.length, 2);
    assert.match(stderr, /Git tracks this store/);
  });

  describe('thresholds', () => {
    const gate = async (threshold, extraRows = '') => {
      const text = `dataset: rows.jsonl\nmetrics: [exact_match]\nthresholds: { ${threshold} }\n`;
      const { command } = await project({ 'rows.jsonl': pairs + extraRows, 'a.eval.yaml': text });
      return command('run', 'a.eval.yaml');
    };

    it('set the exit status', async () => {
      assert.equal((await gate('exact_match/mean: ">= 0.5"')).status, 0);
      assert.equal((await gate('exact_match/mean: "> 0.5"')).status, 1);
    });

    it('show a narrow miss in full, where rounding would look like a pass', async () => {
      const another = jsonl([{ response: 'a', reference: 'a' }]);
      const { stdout } = await gate('exact_match/mean: ">= 0.6669"', another);
      assert.match(stdout, /missed \(0\.66666/);
    });

    it('are an error on a key that does not exist', async () => {
      const { status, stderr } = await gate('exact_match/meen: ">= 0.5"');
      assert.equal(status, 2);
      assert.match(stderr, /^a\.eval\.yaml:3:\d+: .*exact_match\/mean/);
    });

    it('never pass on an incomplete run', async () => {
      const { status, stdout } = await gate('exact_match/mean: ">= 0.5"', '{"response":"x"}\n');
      assert.equal(status, 3);
      assert.match(stdout, /not met, as the run is incomplete/);
    });
  });

  describeConformance('the command', () => {
    it('gives the expected BLEU and ROUGE on every row of a translation test set', async () => {
      const { run } = await project({});
      const file = conformancePath('translation-de-en.jsonl');
      const { rows } = await run(
        file,
        '--store',
        'store',
        '--metric',
        'bleu',
        '--metric',
        'rouge_l_sum',
      );
      const expected = conformanceRows('expected/translation-de-en.jsonl');
      assert.equal(rows.length, 1984);
      rows.forEach((row, i) => {
        for (const name of ['bleu', 'rouge_l_sum']) {
          assert.ok(Math.abs(row[`${name}/score`] - expected[i][`${name}_default`]) < 1e-9, row.id);
        }
      });
    });
  });
});
