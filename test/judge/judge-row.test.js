import assert from 'node:assert/strict';
import { judgeRow, uncachedRequests } from '../../src/core/judge/judge-row.js';
import { clientFor, closeAfterEach, standIn } from '../models/support.js';
import { scratchFolder } from '../support/scratch.js';
import { pairwise, pointwise } from './metrics.js';

const values = { response: 'Hello.', old: 'OLD', new: 'NEW' };

/** Gives a function that judges the row as a new run would, on the cache of the earlier ones. */
async function judgeWith(reply) {
  const server = await standIn({ reply: Array.isArray(reply) ? () => reply.shift() : reply });
  const folder = scratchFolder();
  return async (metric, call) => {
    const { client, usage } = await clientFor(server.env, { folder });
    const planned = uncachedRequests(metric, values, client).length;
    const before = server.requests.length;
    const outcome = await judgeRow(metric, values, client, { usage, ...call });
    return { ...outcome, calls: { planned, made: server.requests.length - before } };
  };
}

describe('judging a row', () => {
  closeAfterEach();

  it('pays for each sample once, also when the count is raised', async () => {
    const judge = await judgeWith(() => '{"score":4}');
    const calls = async (samplingCount) => (await judge(pointwise({ samplingCount }))).calls;
    assert.deepEqual(await calls(3), { planned: 3, made: 3 });
    assert.deepEqual(await calls(3), { planned: 0, made: 0 });
    assert.deepEqual(await calls(5), { planned: 2, made: 2 });
  });

  it('asks once more for an unreadable reply, and keeps the readable one', async () => {
    const judge = await judgeWith(['Hmm.', '{"score":2}']);
    const { score, incomplete, calls } = await judge(pointwise());
    assert.deepEqual([score, incomplete, calls.made], [2, undefined, 2]);
    assert.deepEqual((await judge(pointwise())).calls, { planned: 0, made: 0 });
  });

  it('completes a row in the next run, asking only for what is missing', async () => {
    const judge = await judgeWith(['{"score":5}', 'Hmm.', 'I cannot tell.', '{"score":3}']);
    const metric = pointwise({ samplingCount: 2 });
    const first = await judge(metric);
    assert.deepEqual([first.score, first.incomplete], [5, true]);
    assert.equal(first.samples.find(({ error }) => error).raw, 'I cannot tell.');
    const { score, incomplete, calls } = await judge(metric);
    assert.deepEqual([score, incomplete, calls], [4, undefined, { planned: 1, made: 1 }]);
  });

  it('goes past the cache on request', async () => {
    const judge = await judgeWith(['{"score":5}', '{"score":1}']);
    await judge(pointwise());
    assert.equal((await judge(pointwise(), { fresh: true })).score, 1);
    assert.equal((await judge(pointwise())).score, 1);
  });

  for (const fault of ['blocked', 'max-tokens']) {
    it(`leaves the row unscored after one call that ends as ${fault}`, async () => {
      const judge = await judgeWith(() => ({ fault }));
      const { status, calls } = await judge(pointwise());
      assert.deepEqual([status, calls.made], ['unscored', 1]);
    });
  }

  it('makes a tie of a judge that always picks A', async () => {
    const judge = await judgeWith(() => '{"pairwise_choice":"A"}');
    const { choice, unsure } = await judge(pairwise({ samplingCount: 4 }));
    assert.deepEqual([choice, unsure], ['TIE', true]);
    assert.equal((await judge(pairwise({ flipEnabled: false }))).choice, 'BASELINE');
  });

  it('follows a preference through the swap, and reuses both orders', async () => {
    const judge = await judgeWith(({ prompt }) => (prompt.includes('A: NEW') ? '[[A]]' : '[[B]]'));
    await judge(pairwise());
    const { choice, orders, samples, calls } = await judge(pairwise({ samplingCount: 4 }));
    assert.equal(choice, 'CANDIDATE');
    assert.deepEqual(orders, { original: 'CANDIDATE', swapped: 'CANDIDATE' });
    assert.equal(samples.filter(({ swapped }) => swapped).length, 2);
    assert.deepEqual(calls, { planned: 2, made: 2 });
  });

  for (const provider of ['gemini', 'vertex', 'openai']) {
    it(`sends its schema through ${provider}`, async () => {
      const judge = await judgeWith(({ schema }) => `{"score":${schema.properties.score.enum[2]}}`);
      assert.equal((await judge(pointwise({ judge: `${provider}/judge` }))).score, 3);
    });
  }
});
