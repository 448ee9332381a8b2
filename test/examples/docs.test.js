import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { transcript, chatMessages } from '../../src/core/dataset/chat.js';
import { readLabels } from '../../src/core/store/labels.js';
import { verdict } from '../cli/project.js';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { useVertexProjects } from '../vertex/project.js';
import { generousReply } from './generous-reply.js';
import { blocksOf, commandsOf, read } from './pages.js';

const dataset = {
  'support.csv': 'prompt,response,reference\nWhere is order 48213?,On its way.,[]\n',
};

const [calm] = blocksOf('../README.md', 'markdown');

const examples = Object.fromEntries(
  readdirSync(new URL('../../examples', import.meta.url), { recursive: true })
    .filter((name) => /^[^.]+\..*(md|yaml|csv|jsonl|[jt]s)$/.test(name))
    .map((name) => [`examples/${name}`, read(`examples/${name}`)]),
);

function labelled(metric) {
  const rows = Array.from({ length: 12 }, (_, i) => `Order ${i}?,Reply ${i}.,${(i % 5) + 1}\n`);
  return { 'support.csv': `prompt,response,${metric}/human_rating\n${rows.join('')}` };
}

describe('the examples in the docs', function () {
  this.timeout(60_000);
  const open = useVertexProjects();

  it('run from judges.md', async () => {
    const [guided, words] = blocksOf('judges.md', 'markdown');
    const project = await open(
      { ...dataset, 'guided.metric.md': guided, 'words.metric.md': words },
      {},
      { reply: generousReply },
    );
    const command = blocksOf('judges.md', 'sh')[0].trim().split(' ').slice(2);
    const more = ['--metric', 'guided.metric.md', '--metric', 'words.metric.md'];
    const { figures } = await project.run(...command, ...more);
    const means = ['fluency', 'groundedness', 'guided', 'words'].map((m) => figures[`${m}/mean`]);
    assert.deepEqual(means, [5, 1, 1, 0]);
  });

  it('run from user-code.md', async () => {
    const project = await open({
      ...dataset,
      'short.metric.ts': blocksOf('user-code.md', 'ts')[0],
      'short.eval.yaml': blocksOf('user-code.md', 'yaml')[0],
      'router.candidate.js': blocksOf('user-code.md', 'js')[0],
      'router.eval.yaml':
        'dataset: support.csv\ncandidates: [./router.candidate.js]\nmetrics: [tool_call_valid]',
    });
    const short = await project.run('short.eval.yaml');
    assert.equal(short.figures['short/pass_rate'], 1);
    const router = await project.run('router.eval.yaml');
    assert.equal(router.figures['tool_call_valid/mean'], 1);
  });

  /** Runs the page's `evalpad` commands in order, and gives what each printed. */
  async function runCommands(page, files, standsFor = {}, reply = generousReply) {
    const project = await open({ ...dataset, ...files }, { buckets: ['my-bucket'] }, { reply });
    const printed = [];
    for (const { args, output } of commandsOf(page)) {
      const given = [];
      for (const arg of args) given.push((await standsFor[arg]?.(project, printed)) ?? arg);
      const { status, stdout, stderr } = await project.command(...given);
      assert.equal(status, 0, `evalpad ${given.join(' ')}\n${stderr}`);
      if (output) project.write(output, stdout);
      printed.push(stdout);
    }
    return { ...project, printed };
  }
  const newestRun = async ({ command }) =>
    JSON.parse((await command('runs', '--json')).stdout).runs[0].id;

  it('run from the README', async () => {
    const { read, printed } = await runCommands('../README.md', { 'calm.metric.md': calm });
    assert.match(printed[0], /calm +5/);
    assert.match(read('report.html'), /On its way/);
  });

  it('run from command.md', async () => {
    const rows = Array.from(
      { length: 30 },
      (_, i) => `Order ${i}?,Grade ${(i % 5) + 1},${(i % 5) + 1}\n`,
    );
    const files = {
      ...examples,
      'calm.metric.md': calm,
      'support.csv': `prompt,response,label\n${rows.join('')}`,
    };
    const agree = ({ prompt }) => verdict(Number(/Grade (\d)/.exec(prompt)[1]));
    const { read, printed } = await runCommands('command.md', files, {}, agree);
    assert.match(read('report.html'), /first/);
    assert.match(printed[2], /fluen/i);
    assert.match(printed[3], /kappa 1\.00 · 30 labels/);
  });

  it('run from metrics.md', async () => {
    const project = await open({
      'support.csv': 'response,reference\nIt ships today., it ships today.\n',
      'e.eval.yaml': blocksOf('metrics.md', 'yaml')[0],
    });
    const { figures } = await project.run('e.eval.yaml');
    assert.deepEqual([figures['exact_match/mean'], figures['rouge_l_sum/mean']], [1, 1]);
    assert.ok(figures['bleu_13a/mean'] > 0);
  });

  it('run from results.md', async () => {
    const rows = Array.from({ length: 8 }, (_, i) => {
      const reference = `Order ${i} ships today, by air.`;
      return {
        reference,
        old_answer: `Order ${i} ships${' late'.repeat(i)}.`,
        new_answer: reference,
      };
    });
    const { printed } = await runCommands('results.md', { 'rows.jsonl': jsonl(rows) });
    assert.match(printed[2], /bleu.* better/);
  });

  it('run from calibration.md', async () => {
    const files = {
      ...examples,
      ...labelled('tone'),
      'tone.metric.md': calm,
      'tone-v2.metric.md': `${calm}Be strict.`,
      'scores.csv': 'judge_rating,human_rating\n1,1\n2,3\n',
    };
    const standsFor = { RUN: newestRun };
    const { printed } = await runCommands('calibration.md', files, standsFor);
    assert.match(printed[0], /^resolution: agreement/);
    for (const text of printed.slice(1, 4)) assert.match(text, /12 shared labels/);
    assert.equal(JSON.parse(printed[4]).metrics.judge_rating.accuracy, 0.5);
  });

  it('hold a label that is read, in calibration.md', async () => {
    const record = JSON.parse(blocksOf('calibration.md', 'json')[0]);
    const folder = scratchFolder({ 'a.csv.labels.jsonl': jsonl([record]) });
    assert.deepEqual(await readLabels(join(folder, 'a.csv')), { records: [record], problems: [] });
  });

  it('run from python.md', async () => {
    const { read } = await runCommands('python.md', { 'calm.metric.md': calm });
    assert.match(read('metrics/calm.metric.md'), /^Reply: \{response\}$/m);
  });

  it('run from vertex.md', async () => {
    const files = {
      ...labelled('calm'),
      'calm.metric.md': calm,
      'support.eval.yaml': 'dataset: support.csv\nmetrics: [./calm.metric.md]',
    };
    const tuned = (_, printed) => printed.at(-1).trim();
    const standsFor = { RUN: newestRun, 'vertex/projects/P/locations/L/endpoints/E': tuned };
    const { read, printed } = await runCommands('vertex.md', files, standsFor);
    assert.match(read('report.html'), /Reply 11/);
    assert.match(printed.at(-2), /10 that the judge was given as examples/);
    assert.match(printed.at(-1), /to the experiment support-tone/);
  });

  it('show what is printed, in datasets.md', async () => {
    const [chat, broken] = blocksOf('datasets.md', 'text').map((block) => block.trim());
    const call = { function: { name: 'weather', arguments: '{"city":"Oslo"}' } };
    const messages = [
      { role: 'user', content: 'Is it cold in Oslo?' },
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', content: '2 degrees' },
      { role: 'assistant', content: 'Yes.' },
    ];
    assert.equal(transcript(chatMessages(messages)), chat);
    const { command } = await open({ 'support.jsonl': '{"a":"1"}\n{"a":"2"}\n{"a":"3 "inch"}\n' });
    const { stderr } = await command('run', 'support.jsonl', '--metric', 'bleu');
    assert.equal(stderr.trim(), broken);
  });
});
