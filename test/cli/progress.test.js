import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { Progress } from '../../src/cli/progress.js';

/** What is written for each `[seconds, finishedRows]` of a run of ten rows. */
function written(stream, moments) {
  const lines = [];
  const stderr = { ...stream, write: (text) => lines.push(text), cursorTo() {}, clearLine() {} };
  let now = 0;
  mock.method(Date, 'now', () => now);
  mock.getter(process, 'stderr', () => stderr);
  const { env } = process;
  process.env = { TERM: 'xterm' };
  try {
    const progress = new Progress();
    for (const [seconds, finishedRows] of moments) {
      now = seconds * 1000;
      const runs = [{ finishedRows, rowCount: 10, usage: { calls: finishedRows } }];
      progress.onEvent({ type: 'progress', runs });
    }
    return lines;
  } finally {
    process.env = env;
    mock.restoreAll();
  }
}

describe('progress', () => {
  it('is a bar that fits its terminal', () => {
    assert.deepEqual(written({ isTTY: true, columns: 20 }, [[1, 5]]), ['███░░░ 5 of 10 rows']);
  });

  it('is a line now and then in a log, and says when replies have stopped', () => {
    const moments = [
      [1, 1],
      [6, 2],
      [40, 2],
      [50, 3],
    ];
    assert.deepEqual(written({}, moments), [
      '2 of 10 rows\n',
      '2 of 10 rows, no reply for 34 s\n',
      '3 of 10 rows\n',
    ]);
  });
});
