import assert from 'node:assert/strict';
import { jsonl } from '../support/scratch.js';
import { metricFile, useProjects, verdict } from './project.js';

describe('what reaches the judge', () => {
  const project = useProjects();

  /** Runs a metric on one row, which must go without a word, and gives the filled template. */
  async function sent(metric, row) {
    const { run } = await project({ 'm.metric.md': metric, 'rows.jsonl': jsonl([row]) });
    const { status, stderr, calls } = await run('m.metric.md');
    assert.deepEqual([status, stderr, calls.length], [0, '', 1]);
    return calls[0].prompt.split('\n\n')[0];
  }

  it("keeps a template's JSON, and a cell that looks like a template, as written", async () => {
    const metric = metricFile('', 'Reply like {"score": 3}. Text: {response}');
    const row = { response: 'use {reference}, {# x, $&', reference: 'never' };
    assert.equal(await sent(metric, row), `Reply like {"score": 3}. Text: ${row.response}`);
  });

  it('is JSON for an object, with nothing escaped, and needs no other column', async () => {
    const response = { ok: 'a<b & c' };
    const text = await sent(metricFile('', '{response}'), { response });
    assert.deepEqual(JSON.parse(text), response);
    assert.match(text, /a<b & c/);
  });

  it('binds the columns that are not mapped to themselves', async () => {
    const metric = metricFile('column_mapping: { response: answer }', '<prompt> <response>');
    assert.equal(await sent(metric, { prompt: 'Why?', answer: 0 }), 'Why? 0');
  });

  it('is the same from a file with a byte-order mark and CRLF', async () => {
    const metric = `\ufeff${metricFile('', 'Grade:\n<response>').replaceAll('\n', '\r\n')}`;
    assert.equal(await sent(metric, { response: 'Yes' }), 'Grade:\nYes');
  });

  it('depends on no English, in the template, the reply or the path', async () => {
    const files = {
      'mes données/clarté.metric.md': 'Notez de 1 à 5 la clarté de « <réponse> ».',
      'mes données/été.csv': '\ufeffn°;Réponse\r\n\r\n1;"Il a dit ""oui"";\r\npuis non"\r\n2;0\r\n',
    };
    const reply = ({ prompt }) =>
      prompt.includes('« 0 »') ? verdict(4, 'C’est clair.') : 'Je ne sais pas.';
    const { run } = await project(files, { reply });
    const [metric, dataset] = Object.keys(files);
    const flags = ['--dataset', dataset, '--judge', 'local/juge', '--sampling-count', '1'];
    const { figures, calls, stderr } = await run(metric, ...flags);
    assert.ok(calls.some(({ prompt }) => prompt.includes('« Il a dit "oui";\npuis non »')));
    assert.deepEqual([figures['clarté/mean'], figures['clarté/unscored']], [4, 1]);
    assert.match(stderr, /été\.csv:3:1: warning: clarté is unscored/);
  });

  it("goes to a flag's judge, else the entry's, the metric file's, the eval file's or the setting's", async () => {
    const metric = (keys) => `---\nscale: [1, 2]\n${keys}\n---\n<response>\n`;
    const evaluation = (top) =>
      `dataset: rows.jsonl\nsampling_count: 1\n${top}\nmetrics:\n` +
      '  - { metric: ./own.metric.md, name: listed, judge: local/entry }\n' +
      '  - ./own.metric.md\n  - ./bare.metric.md\n';
    const { run, env } = await project({
      'rows.jsonl': jsonl([{ response: 'Yes' }]),
      'own.metric.md': metric('judge: local/metric'),
      'bare.metric.md': metric('description: No judge.'),
      'a.eval.yaml': evaluation('judge: local/eval'),
      'b.eval.yaml': evaluation(''),
    });
    env.EVALPAD_JUDGE = 'local/setting';
    const judges = async (...args) =>
      [...new Set((await run(...args, '--no-cache')).calls.map(({ model }) => model))].sort();
    assert.deepEqual(await judges('a.eval.yaml', '--judge', 'local/flag'), ['flag']);
    assert.deepEqual(await judges('a.eval.yaml'), ['entry', 'eval', 'metric']);
    assert.deepEqual(await judges('b.eval.yaml'), ['entry', 'metric', 'setting']);
  });
});
