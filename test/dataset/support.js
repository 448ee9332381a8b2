import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readRows } from '../../src/core/dataset/read.js';
import { ProblemError } from '../../src/core/problem.js';
import { scratchFolder } from '../support/scratch.js';

export const fileWith = (name, content) => join(scratchFolder({ [name]: content }), name);

export async function collect(batches) {
  const rows = [];
  for await (const batch of batches) rows.push(...batch);
  return rows;
}

export const rowsOf = (name, content, options) =>
  collect(readRows({ path: fileWith(name, content) }, options));

export const cellsOf = async (...file) => (await rowsOf(...file)).map(({ cells }) => cells);

export const linesOf = async (...file) =>
  (await rowsOf(...file)).map(({ line, endLine }) => [line, endLine]);

export const placeOf = ({ code, range }) =>
  range ? `${code} ${range.start.line}:${range.start.column}` : code;

/** `expected` is the problem's code, then its `line:column` if it has one. */
export async function assertRefused(name, content, expected, message = /./) {
  await assert.rejects(rowsOf(name, content), (error) => {
    assert.ok(error instanceof ProblemError, error);
    const [problem] = error.problems;
    assert.equal(placeOf(problem), expected);
    assert.match(problem.message, message);
    assert.ok(problem.file.endsWith(name));
    return true;
  });
}
