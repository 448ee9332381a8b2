import assert from 'node:assert/strict';
import { stringifyCell } from '../../src/core/dataset/cells.js';
import { readRows } from '../../src/core/dataset/read.js';
import { assertRefused, cellsOf, collect, fileWith, linesOf, placeOf } from './support.js';

describe('JSON and JSON Lines', () => {
  const [one, two] = ['{"id":12345678901234567890,"calls":[{"n":1.50}]}', '{"reply":"]} \\"x"}'];
  const indented = (json) => json.replace('{', '{\n  ');
  const forms = [
    ['lines', 'a.jsonl', `${one}\n${two}\n`],
    ['lines with blanks and CRLF', 'a.ndjson', `\uFEFF\r\n${one}\r\n \r\n${two}`],
    ['two files joined', 'a.jsonl', `\uFEFF${one}\n\uFEFF${two}\n`],
    ['lines', 'a.json', `${one}\n${two}\n`],
    ['an array', 'a.json', `[${one},${two}]`],
    ['an array', 'a.jsonl', `\n[\n${one},\n${two}\n]\n`],
    ['an array with comments and a last comma', 'a.json', `// rows\n[${one},\n${two},]`],
    ['indented objects', 'a.jsonl', `${indented(one)}\n${indented(two)}\n`],
    ['an object', 'a.json', `{"tags":["x"],"by":{"a":[{}]},"rows":[${one},${two}],"more":[]}`],
  ];
  for (const [form, name, content] of forms) {
    it(`reads ${form} from ${name}`, async () => {
      assert.deepEqual((await cellsOf(name, content)).map(stringifyCell), [one, two]);
    });
  }

  it('reads a lone object as one row', async () => {
    assert.deepEqual(await cellsOf('a.json', '{\n"response": "x"\n}'), [{ response: 'x' }]);
    const [chat] = await cellsOf('a.json', '{"messages":[{"role":"user","content":"Hi"}]}');
    assert.equal(chat.prompt, 'Hi');
  });

  it('reads no rows from an empty file or array', async () => {
    for (const content of ['', ' \n', '[]']) assert.deepEqual(await cellsOf('a.json', content), []);
  });

  it("reads Python's NaN as null, but not inside text", async () => {
    assert.deepEqual(await cellsOf('a.jsonl', '{"a": NaN, "b": "NaN"}'), [{ a: null, b: 'NaN' }]);
  });

  it('knows the first and last line of each row', async () => {
    assert.deepEqual(await linesOf('a.json', '{"rows": [\n{\n"a": 1\n}, {"a": 2},\n\n{}]}'), [
      [2, 4],
      [4, 4],
      [6, 6],
    ]);
  });

  it('reads unsaved text in place of the file', async () => {
    const path = fileWith('a.jsonl', '{"a":"saved"}');
    const [row] = await collect(readRows({ path, text: '{"a":"typed"}' }));
    assert.deepEqual(row.cells, { a: 'typed' });
  });

  const faults = [
    ['a.jsonl', '{"a":1}\n\n  {"a":1 "b":2}\n', 'invalid-json 3:10', /comma is expected/],
    ['a.jsonl', "{'a': 1}", 'invalid-json 1:2', /double quotes/],
    ['a.jsonl', '{"a":1}\n{"a":"cut', 'invalid-json 2:6', /quote is not closed/],
    ['a.jsonl', '{"a":1}{"a":2}', 'invalid-json 1:8', /more text follows/],
    ['a.jsonl', '{"a":1}\n"text"', 'not-a-row 2:1'],
    ['a.json', '[{"a":1},\n 7]', 'not-a-row 2:2'],
    ['a.json', '[{"a":1},\n{"a":1,\n "b":}]', 'invalid-json 3:6', /value is expected/],
    ['a.json', '[{"a":1}\n{"a":2}]', 'invalid-json 2:1', /comma or \]/],
    ['a.json', '[{"a":1},\n{"a":2}', 'invalid-json 2:8', /ends before its closing \]/],
    ['a.json', '[{"a":1},\n{"a":2', 'invalid-json 2:7', /closing \} is missing/],
    ['a.json', '[{"a":1}]\n[{"a":2}]', 'invalid-json 2:1', /more text follows/],
    ['a.json', '{"train":[{}],\n"test":[{}]}', 'ambiguous-rows 2:9', /"train" and "test"/],
    ['a.json', '{"prompt":{"0":"x"},"response":{"0":"y"}}', 'no-rows 1:1', /orient="records"/],
    ['a.txt', '{"a":1}', 'unknown-format', /\.jsonl/],
  ];
  for (const [name, content, ...problem] of faults) {
    it(`refuses ${JSON.stringify(content)}`, () => assertRefused(name, content, ...problem));
  }

  it('reads on past broken rows when asked to', async () => {
    const files = { 'a.jsonl': '{"a":1}\n{"a":}\n{"a":3}', 'a.json': '[{"a":1},\n{"a":},{"a":3}]' };
    for (const [name, content] of Object.entries(files)) {
      const problems = [];
      const onProblem = (problem) => problems.push(placeOf(problem));
      assert.deepEqual(await cellsOf(name, content, { onProblem }), [{ a: 1 }, { a: 3 }]);
      assert.deepEqual(problems, ['invalid-json 2:6']);
    }
  });

  it('stops when it is cancelled', async () => {
    const signal = AbortSignal.abort();
    await assert.rejects(cellsOf('a.jsonl', '{"a":1}', { signal }), { name: 'AbortError' });
  });
});
