import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { metricFile, useProjects, verdict } from '../cli/project.js';
import { jsonl } from '../support/scratch.js';

describe('thresholds on agreement', function () {
  this.timeout(30_000);
  const open = useProjects();
  const reply = ({ prompt }) => {
    const grade = /says (\d)/.exec(prompt)?.[1];
    return grade ? verdict(Number(grade)) : 'I cannot tell.';
  };

  /** Each row is the judge's grade and the label. */
  async function gate(pairs) {
    const rows = pairs.map(([grade, label], i) => ({ response: `${i} says ${grade}`, label }));
    const files = { 'rows.jsonl': jsonl(rows), 'calm.metric.md': metricFile() };
    const project = await open(files, { reply });
    const ended = (...thresholds) => {
      const flags = thresholds.flatMap((threshold) => ['--threshold', threshold]);
      return project.command('calibrate', 'calm.metric.md', '--human', 'label', ...flags);
    };
    return Object.assign(ended, project);
  }
  const agreeing = (count) => Array.from({ length: count }, (_, i) => [(i % 5) + 1, (i % 5) + 1]);

  it('pass as the manual writes them, and fail when one is missed', async () => {
    const ended = await gate([...agreeing(30), [1, 5], [5, 1]]);
    const manual = readFileSync(new URL('../../docs/command.md', import.meta.url), 'utf8');
    const written = [...manual.matchAll(/--threshold "(.+?)"/g)].map(([, text]) => text);
    const met = await ended(...written);
    assert.equal(met.status, 0);
    assert.match(met.stderr, /calm\/n >= 30: met \(32\)/);
    const missed = await ended('n>=30', 'calm/accuracy >= 0.95');
    assert.equal(missed.status, 1);
    assert.match(missed.stderr, /calm\/accuracy >= 0\.95: missed \(0\.938\)/);
  });

  it('never pass on a figure that does not exist, or with a row unjudged', async () => {
    assert.equal((await (await gate([[3, 3]]))('pearson < 2')).status, 1);
    assert.equal((await (await gate([...agreeing(5), ['nothing', 1]]))('accuracy > 0')).status, 3);
  });

  it('refuse a bad comparison before any call, and an unknown figure', async () => {
    const ended = await gate(agreeing(5));
    assert.equal((await ended('accuracy 0.9')).status, 2);
    assert.equal(ended.standIn.requests.length, 0);
    const { status, stderr } = await ended('cohen_kapa >= 0.6');
    assert.equal(status, 2);
    assert.match(stderr, /Did you mean "cohen_kappa"/);
  });
});
