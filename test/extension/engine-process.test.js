import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { connect } from '../../src/engine/channel.js';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { ENGINE_SCRIPT, startEngine } from './engine.js';

describe('the engine process', () => {
  let root, server, host;
  const run = (signal) =>
    host.engine.run(
      { file: join(root, 'a.metric.md') },
      Infinity,
      () => {},
      signal ?? new AbortController().signal,
    );

  beforeEach(async () => {
    root = scratchFolder({
      'rows.jsonl': jsonl([{ response: 'a' }]),
      'a.metric.md':
        '---\ndataset: rows.jsonl\njudge: local/small\nsampling_count: 1\n---\nRate {response}',
    });
    // It never answers.
    server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    host = startEngine(root, { LOCAL_BASE_URL: `http://127.0.0.1:${server.address().port}/v1` });
  });

  afterEach(() => {
    host.stop();
    server.close().closeAllConnections();
  });

  it('starts at the first call, fails the calls of a crash, and starts again', async () => {
    assert.deepEqual(host.pids, []);
    const running = run();
    const [request] = await once(server, 'request');
    const dropped = once(request.socket, 'close');
    process.kill(host.pids[0], 'SIGKILL');
    await assert.rejects(running, ({ problems }) => problems[0].code === 'engine-stopped');
    await dropped;
    assert.equal(
      await host.engine.datasetOf({ file: join(root, 'a.metric.md') }),
      join(root, 'rows.jsonl'),
    );
    assert.equal(host.pids.length, 2);
  });

  it("ends the host's request when a run is cancelled", async () => {
    const controller = new AbortController();
    const running = run(controller.signal);
    const [request] = await once(server, 'request');
    const dropped = once(request.socket, 'close');
    controller.abort();
    assert.equal((await running).runs[0].status, 'cancelled');
    await dropped;
  });

  it('names the cause when the host cannot connect', async () => {
    server.close();
    const [problem] = (await run()).runs[0].problems;
    assert.equal(problem.code, 'unreachable');
    assert.match(problem.message, /refused/i);
  });

  it('ends with its host, even in the middle of a call', async () => {
    const child = fork(ENGINE_SCRIPT, { serialization: 'advanced', execArgv: [] });
    const port = {
      send: (message) => child.send(message),
      listen: (hear) => void child.on('message', hear),
    };
    const host = { workspace: () => new Promise(() => child.disconnect()) };
    void connect(host, port).remote.datasetOf({ file: join(root, 'a.metric.md') });
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  });
});
