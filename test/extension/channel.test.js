import assert from 'node:assert/strict';
import { once } from 'node:events';
import { problemError, ProblemError } from '../../src/core/problem.js';
import { linked } from './linked.js';

describe('the channel between host and engine', () => {
  it('carries problems intact', async () => {
    const sent = problemError('missing-key', 'Set a key.', { subject: 'gemini', file: 'a.csv' });
    const { remote } = linked({ fail: () => Promise.reject(sent) });
    const error = await remote.fail().catch((thrown) => thrown);
    assert.ok(error instanceof ProblemError);
    assert.deepEqual(error.problems, sent.problems);
  });

  it("keeps an error's name, and the code of its cause", async () => {
    const cause = Object.assign(new Error('refused'), { code: 'ECONNREFUSED' });
    const { remote } = linked({ fail: () => Promise.reject(new TypeError('no', { cause })) });
    const error = await remote.fail().catch((thrown) => thrown);
    assert.deepEqual(
      [error.name, error.message, error.cause.code],
      ['TypeError', 'no', 'ECONNREFUSED'],
    );
  });

  it('delivers every callback before the result', async () => {
    const heard = [];
    const { remote } = linked({ count: (tell) => [1, 2, 3].forEach((n) => tell(n)) });
    await remote.count((n) => heard.push(n));
    assert.deepEqual(heard, [1, 2, 3]);
  });

  it('passes a cancel on, whether it comes before the call or right after it', async () => {
    const { remote } = linked({
      async wait(signal) {
        if (!signal.aborted) await once(signal, 'abort');
        return 'cancelled';
      },
    });
    assert.equal(await remote.wait(AbortSignal.abort()), 'cancelled');
    const controller = new AbortController();
    const waiting = remote.wait(controller.signal);
    controller.abort();
    assert.equal(await waiting, 'cancelled');
  });

  it('treats __proto__ as an ordinary key', async () => {
    const { remote } = linked({ echo: (value) => value });
    assert.deepEqual(Object.keys(await remote.echo(JSON.parse('{"__proto__": "a"}'))), [
      '__proto__',
    ]);
  });
});
