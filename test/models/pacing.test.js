// All times here are simulated.
import assert from 'node:assert/strict';
import { CallError } from '../../src/core/models/call-error.js';
import { Outage } from '../../src/core/models/outage.js';
import { seeded } from '../support/random.js';
import { quotas, simulate, simulatedClock, throttled } from './simulation.js';

const serverError = () => new CallError('transient', '500');
const below = (value, limit) => assert.ok(value < limit, `${value} is not below ${limit}`);

function assertAllAnswered({ values, errors }) {
  assert.deepEqual(errors, []);
  assert.deepEqual(values, [...values.keys()]);
}

describe('pacing', () => {
  it('fills a server that has room, in the order of asking, and leaves no timer behind', async () => {
    const run = await simulate({});
    below(run.seconds, 2);
    assert.deepEqual(
      run.starts.map(({ call }) => call),
      run.values,
    );
    assert.equal(run.clock.timersLeft(), 0);
  });

  it('starts calls of higher priority first', async () => {
    const priority = (call) => call % 2;
    const { starts } = await simulate({ calls: 6, pacing: { concurrency: 1 }, priority });
    assert.deepEqual(
      starts.map(({ call }) => call),
      [0, 1, 3, 5, 2, 4],
    );
  });

  it('keeps to a concurrency that is set, from the first call', async () => {
    const run = await simulate({ pacing: { concurrency: 64 } });
    assert.equal(run.mostInFlight, 64);
    below(run.seconds, 16 * 0.21);
  });

  it('keeps to a qps that is set', async () => {
    const { starts, seconds } = await simulate({ calls: 200, pacing: { qps: 10 } });
    starts.slice(10).forEach(({ at }, index) => below(985, at - starts[index].at));
    below(seconds, 20.3);
  });

  for (const seed of [1, 2, 3]) {
    it(`does not take varied latencies for a queue (seed ${seed})`, async () => {
      const { logNormal } = seeded(seed);
      const run = await simulate({ calls: 2000, latency: () => logNormal(3000, 0.8) });
      assert.deepEqual([run.mostInFlight, run.abandoned], [256, 0]);
    });

    it(`does not drown a one-slot server (seed ${seed})`, async () => {
      const { logNormal } = seeded(seed);
      const run = await simulate({ calls: 500, slots: 1, latency: () => logNormal(20_000, 0.7) });
      assertAllAnswered(run);
      assert.equal(run.abandoned, 0);
      below(run.mostInFlight, 40);
    });
  }

  it('keeps a server with 32 slots busy without a long queue', async () => {
    const run = await simulate({ calls: 3200, slots: 32, latency: () => 1000 });
    below(run.seconds, 110);
    below(run.mostInFlight, 100);
  });

  it('goes on growing when the calls themselves become slower', async () => {
    const run = await simulate({ calls: 3000, latency: ({ call }) => (call < 60 ? 500 : 2000) });
    assert.equal(run.mostInFlight, 256);
  });
});

describe('pacing under a quota that the client is not told', () => {
  for (const [name, quota] of Object.entries(quotas)) {
    for (const retryAfter of [1000, undefined]) {
      it(`stays within a tenth of 20 a second: ${name}, Retry-After ${retryAfter}`, async () => {
        const fits = quota(20, 1000);
        const run = await simulate({ fault: ({ now }) => !fits(now) && throttled(retryAfter) });
        assertAllAnswered(run);
        below(run.seconds, 55);
        below(run.faults, 100);
      });
    }

    it(`uses up 300 a minute: ${name}`, async () => {
      const fits = quota(300, 60_000);
      const fault = ({ now }) => !fits(now) && throttled();
      const run = await simulate({ calls: 1500, latency: () => 2000, fault });
      assertAllAnswered(run);
      below(run.seconds, 300);
    });
  }

  it('lets calls wait their turn for longer than the retry timeout', async () => {
    const fits = quotas.fixed(10, 60_000);
    const fault = ({ now }) => !fits(now) && throttled(30_000);
    assertAllAnswered(await simulate({ calls: 200, pacing: { concurrency: 200 }, fault }));
  });

  it('speeds up again once the quota is lifted', async () => {
    const fits = quotas.sliding(20, 1000);
    const fault = ({ now }) => now < 10_000 && !fits(now) && throttled(1000);
    below((await simulate({ calls: 6000, fault })).seconds, 100);
  });

  it('is not worn down by refusals that come at random', async () => {
    const { random } = seeded(1);
    const fault = ({ now }) => ((now > 400 && now < 440) || random() < 0.02) && throttled();
    below((await simulate({ calls: 5000, fault })).seconds, 40);
  });

  it('holds back every call for as long as one was told to, and says so once', async () => {
    const run = await simulate({ calls: 100, fault: ({ now }) => now < 100 && throttled(41_500) });
    assertAllAnswered(run);
    assert.ok(run.starts.slice(8).every(({ at }) => at > 41_500));
    assert.deepEqual(
      run.waits.map(({ reason }) => reason),
      ['429'],
    );
  });

  it('can be cancelled during the wait', async () => {
    const [clock, controller] = [simulatedClock(), new AbortController()];
    clock.after(5000, () => controller.abort('cancelled'));
    const { signal } = controller;
    const run = await simulate({ calls: 20, clock, signal, fault: () => throttled(60_000) });
    assert.deepEqual(run.errors, Array(20).fill('cancelled'));
    assert.deepEqual([run.seconds, clock.timersLeft()], [5, 0]);
  });

  it('gives up at once on a wait longer than the retry timeout', async () => {
    const run = await simulate({ calls: 1, fault: () => throttled(3_600_000) });
    assert.ok(run.errors[0] instanceof Outage);
    below(run.seconds, 1);
  });
});

describe('retrying', () => {
  for (const seed of [1, 2, 3]) {
    it(`recovers when 30% of calls fail at random (seed ${seed})`, async () => {
      const { random } = seeded(seed);
      const faults = [throttled(1000), serverError(), new CallError('dropped', 'reset'), 'hang'];
      const run = await simulate({
        fault: () => random() < 0.3 && faults[Math.floor(random() * 4)],
      });
      assertAllAnswered(run);
      below(300, run.faults);
      below(run.seconds, 90);
    });
  }

  it('tries a hung call again within seconds when the others are fast', async () => {
    let hangs = 1;
    const run = await simulate({ fault: ({ call }) => call === 999 && hangs-- > 0 && 'hang' });
    assertAllAnswered(run);
    below(run.seconds, 9);
  });

  it('does so in a run of ten calls too', async () => {
    let hangs = 1;
    const run = await simulate({
      calls: 10,
      fault: ({ call }) => call === 9 && hangs-- > 0 && 'hang',
    });
    below(run.seconds, 7);
  });

  it('gives a call that is merely slow more time on later tries', async () => {
    assertAllAnswered(await simulate({ latency: ({ call }) => (call === 999 ? 30_000 : 200) }));
  });

  it('fails alone a call that never answers', async () => {
    const { errors, seconds } = await simulate({ fault: ({ call }) => call === 999 && 'hang' });
    assert.deepEqual(
      errors.map(({ kind }) => kind),
      ['timeout'],
    );
    below(seconds, 110);
  });

  for (const [retryTimeout, seconds] of [
    [undefined, 600],
    [45, 45],
  ]) {
    it(`retries a failing call for ${seconds} s, while the others go on`, async () => {
      const fault = ({ call }) => call < 8 && serverError();
      const run = await simulate({ calls: 100, pacing: { retryTimeout }, fault });
      assert.deepEqual(
        run.errors.map(({ kind }) => kind),
        Array(8).fill('transient'),
      );
      below(run.starts.find(({ call }) => call === 99).at, 10_000);
      below(run.seconds, seconds + 16);
      below(seconds - 31, run.seconds);
    });
  }

  it('waits out an outage without hammering the server', async () => {
    const run = await simulate({ calls: 3000, fault: ({ now }) => now < 120_000 && serverError() });
    assertAllAnswered(run);
    below(run.faults, 40);
    below(0, run.waits.length);
  });

  it('rides out a short loss of the network, but not a long one', async () => {
    const lost =
      (end) =>
      ({ now }) =>
        now > 500 && now < end && new CallError('unreachable', '');
    assertAllAnswered(await simulate({ fault: lost(5000) }));
    const { errors } = await simulate({ calls: 60, fault: lost(Infinity) });
    assert.ok(errors[0] instanceof Outage);
  });
});
