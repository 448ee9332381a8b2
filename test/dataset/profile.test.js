import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { DatasetScans } from '../../src/core/dataset/scans.js';
import { conformancePath, describeConformance } from '../support/conformance.js';
import { jsonl } from '../support/scratch.js';
import { fileWith, placeOf } from './support.js';

const profileOf = (name, content) => new DatasetScans().complete({ path: fileWith(name, content) });
const namesOf = (columns) => columns.map(({ name }) => name);
const numbered = (count, rowAt = (id) => ({ id })) =>
  jsonl(Array.from({ length: count }, (_, index) => rowAt(index)));

describe('profiles', () => {
  it('give types, fill counts, examples and the first line that lacks a cell', async () => {
    const rows = [
      { a: 'x', b: 1 },
      { a: 'x', b: null, c: [1] },
      { a: true, b: 2 },
    ];
    const { rowCount, columns } = await profileOf('a.jsonl', `\n${jsonl(rows)}`);
    assert.equal(rowCount, 3);
    assert.deepEqual(
      columns.map((it) => [it.name, it.types, it.filled, it.firstMissingLine, it.examples]),
      [
        ['a', ['text', 'boolean'], 3, undefined, ['x', 'true']],
        ['b', ['number'], 2, 3, ['1', '2']],
        ['c', ['list'], 1, 2, ['[1]']],
      ],
    );
  });

  it('count fields in objects and in JSON text alike', async () => {
    const rows = [{ meta: { lang: 'de' } }, { meta: '{"lang":"fr"}' }, { meta: 'none' }];
    const [lang] = (await profileOf('a.jsonl', jsonl(rows))).columns[0].fields;
    assert.deepEqual([lang.name, lang.filled, lang.firstMissingLine], ['lang', 2, 3]);
    assert.deepEqual(lang.definedAt, { line: 1, column: 10 });
  });

  it('point at the header cell or the first key', async () => {
    const places = async (...file) =>
      (await profileOf(...file)).columns.map(({ definedAt }) => Object.values(definedAt).join(':'));
    assert.deepEqual(await places('a.csv', 'Title\n"a ""x""";b\n1;2\n'), ['2:1', '2:11']);
    assert.deepEqual(await places('a.json', '[{"a":"b"},\n {"a":1,\n  "b":2}]'), ['1:3', '3:3']);
  });

  it('say which columns come from a chat log', async () => {
    const messages = [{ role: 'user', content: 'Hi' }];
    const [log, , prompt] = (await profileOf('a.jsonl', jsonl([{ messages }]))).columns;
    assert.deepEqual([log.types, log.derivedFrom], [['messages'], undefined]);
    assert.deepEqual([prompt.name, prompt.derivedFrom], ['prompt', 'messages']);
  });

  it('stay small when keys never repeat and cells are long', async () => {
    const rowAt = (id) => ({ text: 'x'.repeat(200), byId: { [`k${id}`]: 1 }, [`c${id}`]: 1 });
    const { columns, problems } = await profileOf('a.jsonl', numbered(6000, rowAt));
    assert.equal(columns.length, 5000);
    assert.deepEqual(columns[0].examples, [`${'x'.repeat(119)}…`]);
    assert.deepEqual([columns[1].fields.length, columns[1].moreFields], [200, true]);
    assert.deepEqual(problems.map(placeOf), ['many-columns']);
  });

  it('list broken lines, and stop at a hundred', async () => {
    const few = await profileOf('a.jsonl', '{"a":1}\nno\n{"a":2}\n');
    assert.deepEqual([few.rowCount, few.problems.map(placeOf)], [2, ['invalid-json 2:1']]);
    const { problems } = await profileOf('a.jsonl', 'no\n'.repeat(5000));
    assert.deepEqual([problems.length, placeOf(problems[100])], [101, 'too-many-problems 101:1']);
  });

  it('keep the columns seen before a fault that ends the reading', async () => {
    const { columns, problems } = await profileOf('a.json', '[{"a":1} {"b":2}]');
    assert.deepEqual([namesOf(columns), problems.map(placeOf)], [['a'], ['invalid-json 1:10']]);
  });
});

describe('scans', () => {
  it('answer before the end of a large file, and then find a late column', async () => {
    const path = fileWith('a.jsonl', `${'{"id":1}\n'.repeat(1_000_000)}{"late":1}\n`);
    const heard = [];
    const scans = new DatasetScans((profile) => heard.push(profile));
    const early = await scans.current({ path });
    assert.deepEqual([early.complete, namesOf(early.columns)], [false, ['id']]);
    const last = await scans.complete({ path });
    assert.deepEqual([last.rowCount, namesOf(last.columns)], [1_000_001, ['id', 'late']]);
    assert.deepEqual([heard[0], heard.at(-1)], [early, last]);
    assert.equal(early.columns[0].filled, early.rowCount);
  });

  it('scan each version of a file or of its unsaved text once', async () => {
    const path = fileWith('a.csv', 'a\n1\n');
    const scans = new DatasetScans();
    const first = await scans.complete({ path });
    assert.equal(await scans.current({ path }), first);
    writeFileSync(path, 'b\n1\n2\n');
    assert.deepEqual(namesOf((await scans.complete({ path })).columns), ['b']);
    assert.deepEqual(namesOf((await scans.complete({ path, text: 'c\n1' })).columns), ['c']);
    assert.deepEqual((await scans.row({ path, text: 'd\n1' }, 0)).cells, { d: '1' });
  });

  it('drop a scan that is superseded, and answer its callers from the newer one', async () => {
    const path = fileWith('a.jsonl', numbered(50_000));
    const heard = [];
    const scans = new DatasetScans(({ rowCount }) => heard.push(rowCount));
    const older = scans.complete({ path });
    const newer = scans.complete({ path, text: '{"typed":1}' });
    assert.equal(await older, await newer);
    assert.deepEqual(heard, [1]);
  });

  it('leave nobody waiting for a forgotten file', async () => {
    const path = fileWith('a.jsonl', numbered(10));
    const scans = new DatasetScans();
    const waiting = scans.complete({ path });
    scans.forget(path);
    assert.equal((await waiting).complete, false);
  });

  it('report a missing file, and notice when it appears', async () => {
    const path = `${fileWith('a.csv', '')}.jsonl`;
    const scans = new DatasetScans();
    assert.deepEqual((await scans.current({ path })).problems.map(placeOf), ['file-not-found']);
    assert.equal(await scans.row({ path }, 0), undefined);
    writeFileSync(path, '{"a":1}');
    assert.equal((await scans.complete({ path })).rowCount, 1);
  });

  it('give rows in any order, also when asked at once', async () => {
    const padding = 'x'.repeat(1000);
    const path = fileWith(
      'a.jsonl',
      numbered(6000, (id) => ({ id, padding })),
    );
    const scans = new DatasetScans();
    const indexes = [0, 1, 5999, 6000, 5998, 3, 4000, -1, 2];
    const rows = await Promise.all(indexes.map((index) => scans.row({ path }, index)));
    scans.forget(path);
    assert.deepEqual(
      rows.map((row) => row?.cells.id),
      [0, 1, 5999, undefined, 5998, 3, 4000, undefined, 2],
    );
  });
});

describeConformance('datasets as users keep them', () => {
  const expected = {
    'adk-home-automation.test.json': '1: query expected_tool_use reference',
    'azure-conversation.jsonl': '2: conversation history prompt response',
    'azure-graders.jsonl': '5: query ground_truth response',
    'azure-nlp.jsonl': '3: response ground_truth',
    'azure-quality.jsonl': '4: query context ground_truth',
    'azure-query-response.csv': '3: query response',
    'openai-evals-logic.jsonl': '10: input ideal',
    'openai-evals-reverse-string.jsonl': '10: input ideal',
    'promptfoo-simple.csv': '4: language body style_config __expected',
    'ragas-doc-qa.csv': '66: question expected_answer column_3',
  };

  it('opens every file', async () => {
    for (const name of readdirSync(conformancePath('as-found'))) {
      const path = conformancePath(`as-found/${name}`);
      const { rowCount, columns, problems } = await new DatasetScans().complete({ path });
      assert.deepEqual(problems, []);
      assert.equal(`${rowCount}: ${namesOf(columns).join(' ')}`, expected[name]);
    }
  });
});
