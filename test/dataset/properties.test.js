import assert from 'node:assert/strict';
import fc from 'fast-check';
import Papa from 'papaparse';
import { csvParser } from '../../src/core/dataset/csv.js';
import { jsonParser } from '../../src/core/dataset/json.js';
import { RowSink } from '../../src/core/dataset/row-sink.js';
import { textRows } from '../../src/core/dataset/text-rows.js';
import { ProblemError } from '../../src/core/problem.js';
import { collect } from './support.js';

const SETTINGS = { seed: 3, numRuns: 200 };

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });
const awkward = textOf('a', '0', ' ', ',', ';', '\t', '"', '\n', '\\', '{', ']', '/', '大', '😀');
const chunkSizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
const lineBreak = fc.constantFrom('\n', '\r\n');

/** A reader looks at a long start of the text at once, so this much comes before the small chunks. */
const FILLER = 'x'.repeat(20_000);

function* cut(text, sizes) {
  let at = text.indexOf(FILLER) + FILLER.length;
  at = text.indexOf('\n', at) + 1 || text.length;
  yield text.slice(0, at);
  for (let turn = 0; at < text.length; turn++) {
    yield text.slice(at, (at += sizes[turn % sizes.length]));
  }
}

const read = (name, chunks, options = {}) =>
  collect(
    textRows(chunks, name.endsWith('.csv') ? csvParser : jsonParser, new RowSink(name, options)),
  );

/** Joins the rows' texts, and gives the rows that a reader should find there. */
function compose(rows, write, { start, between, end }) {
  let text = start;
  const expected = rows.map((cells, index) => {
    text += index > 0 ? between : '';
    const line = text.split('\n').length;
    text += write(cells);
    return { index, line, endLine: text.split('\n').length, cells };
  });
  return { text: text + end, expected };
}

describe('readers, on generated files cut at arbitrary places', () => {
  it('give back the rows and lines of a CSV file', () => {
    const row = fc.record({ id: fc.constant('7'), a: awkward, b: awkward });
    const delimiters = fc.constantFrom(',', ';', '\t');
    const check = async (rows, delimiter, quotes, newline, sizes) => {
      const all = [{ id: '0', a: '', b: FILLER }, ...rows.map((cells) => ({ ...cells }))];
      const write = (cells) => Papa.unparse([Object.values(cells)], { delimiter, quotes });
      const start = `${['id', 'a', 'b'].join(delimiter)}\n`;
      const { text, expected } = compose(all, write, { start, between: '\n', end: '' });
      assert.deepEqual(await read('a.csv', cut(text.replaceAll('\n', newline), sizes)), expected);
    };
    return fc.assert(
      fc.asyncProperty(fc.array(row), delimiters, fc.boolean(), lineBreak, chunkSizes, check),
      SETTINGS,
    );
  });

  const layouts = [
    ['a.jsonl', 0, { start: '', between: '\n', end: '\n' }],
    ['a.jsonl', 2, { start: '', between: '\n', end: '' }],
    ['a.json', 0, { start: '[', between: '\n,', end: ']' }],
    ['a.json', 2, { start: '{"v":"1","data":[\n', between: ',\n', end: '\n],"tags":[1,"x"]}\n' }],
  ];
  for (const [name, indent, layout] of layouts) {
    it(`give back the rows and lines of ${name} that starts ${JSON.stringify(layout.start)}, indented by ${indent}`, () => {
      const row = fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })));
      const check = async (rows, newline, sizes) => {
        const all = JSON.parse(JSON.stringify([{ FILLER }, ...rows]));
        const write = (cells) => JSON.stringify(cells, null, indent);
        const { text, expected } = compose(all, write, layout);
        assert.deepEqual(await read(name, cut(text.replaceAll('\n', newline), sizes)), expected);
      };
      return fc.assert(fc.asyncProperty(fc.array(row), lineBreak, chunkSizes, check), SETTINGS);
    });
  }

  const starts = [
    ['a.csv', `a,b\n1,${FILLER}\n`],
    ['a.jsonl', `{"a":"${FILLER}"}\n`],
    ['a.json', `[{"a":"${FILLER}"},\n`],
    ['a.json', `{"rows":[\n{"a":"${FILLER}"}\n`],
  ];
  for (const [name, start] of starts) {
    it(`say the same of damaged text after ${JSON.stringify(start.slice(0, 9))}, whole or cut`, () => {
      const damage = textOf(
        '{"a":1}',
        '{',
        '}',
        '[',
        ']',
        ',',
        ':',
        '"',
        '\n',
        '\r',
        'x',
        '1',
        ' ',
      );
      const outcome = async (chunks) => {
        const problems = [];
        const onProblem = (problem) => problems.push(problem);
        const rows = await read(name, chunks, { onProblem }).catch((error) => {
          assert.ok(error instanceof ProblemError, error);
          problems.push(...error.problems);
        });
        return { rows, problems };
      };
      const check = async (rest, sizes) =>
        assert.deepEqual(await outcome(cut(start + rest, sizes)), await outcome([start + rest]));
      return fc.assert(fc.asyncProperty(damage, chunkSizes, check), SETTINGS);
    });
  }
});
