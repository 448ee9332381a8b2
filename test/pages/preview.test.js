import assert from 'node:assert/strict';
import { join } from 'node:path';
import { previewService } from '../../src/engine/preview-service.js';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { startStandIn } from '../support/stand-in.js';
import { contextOf } from './engine.js';

const metric = (body) => `---\ndataset: rows.jsonl\njudge: local/j\nscale: [1, 2]\n---\n${body}`;
const LONG = 'x'.repeat(50_000);

describe('the prompt preview', () => {
  let standIn, service, workspace, root;
  const preview = (name, row = 0, whole = false) =>
    service.previewPrompt({ file: join(root, name) }, row, whole);
  const judge = (name) =>
    service.judgePreviewedRow({ file: join(root, name) }, 0, new AbortController().signal);

  beforeEach(async () => {
    const verdict = '{"explanation": "Fine.", "score": 2}';
    standIn = await startStandIn({ reply: ({ model }) => (model === 'j' ? verdict : 'Hello!') });
    root = scratchFolder({
      'rows.jsonl': jsonl([
        { prompt: 'Hi', response: 'Yo' },
        { prompt: LONG, response: 'end' },
      ]),
      'a.metric.md': metric('Rate {prompt} then {response}.'),
      'b.metric.md': metric('Grade {response}.'),
      'c.candidate.md': '---\nmodel: local/m\n---\nAnswer {prompt}',
      'all.eval.yaml':
        'dataset: rows.jsonl\ncandidates: [./c.candidate.md]\nmetrics: [./a.metric.md, ./b.metric.md]',
    });
    workspace = { root };
    service = previewService(contextOf(workspace, standIn.env));
  });
  afterEach(() => standIn.close());

  it('gives the last row for one past the end', async () => {
    const { row, problems } = await preview('a.metric.md', 9);
    assert.deepEqual({ row, problems }, { row: 1, problems: [] });
  });

  it('shortens a long value until it is asked for, and keeps the marks on their values', async () => {
    const valuesOf = ({ steps }) => {
      const [{ request, marks }] = steps[0].requests;
      return marks.map(({ start, end }) => request.messages[0].text.slice(start, end));
    };
    const short = await preview('a.metric.md', 1);
    assert.equal(short.shortened, true);
    assert.deepEqual(valuesOf(short), [
      `${LONG.slice(0, 20_000)}… (30,000 more characters)`,
      'end',
    ]);
    assert.deepEqual(valuesOf(await preview('a.metric.md', 1, true)), [LONG, 'end']);
  });

  it('shows what was sent once a generated response is judged', async () => {
    await judge('all.eval.yaml');
    const [candidate, first] = (await preview('all.eval.yaml')).steps;
    assert.equal(candidate.generation.text, 'Hello!');
    assert.equal(first.outcome.score, 2);
    const { text } = first.requests[0].request.messages[0];
    assert.match(text, /then Hello!/);
    assert.ok(standIn.requests.some(({ prompt }) => prompt === text));
  });

  it('marks as stale only the results that an edit bears on', async () => {
    await judge('all.eval.yaml');
    workspace.unsaved = { [join(root, 'b.metric.md')]: metric('Mark {response}.') };
    const { steps } = await preview('all.eval.yaml');
    assert.deepEqual(
      steps.filter(({ stale }) => stale).map(({ name }) => name),
      ['b'],
    );
    assert.match(steps[2].requests[0].request.messages[0].text, /^Mark /);
  });

  it("never shows one row's verdict on another", async () => {
    await judge('a.metric.md');
    assert.equal((await preview('a.metric.md', 1)).steps[0].outcome, undefined);
  });
});
