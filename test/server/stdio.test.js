import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonl, scratchFolder } from '../support/scratch.js';
import { startServer } from './lsp.js';

const METRIC = 'calm.metric.md';
const codesAre =
  (...codes) =>
  (found) =>
    found.map(({ code }) => code).join() === codes.join();

describe('the language server over stdio', () => {
  let folder, server;
  const select = (name) => server.notify('evalpad/state', { selectedDataset: join(folder, name) });

  beforeEach(async () => {
    folder = scratchFolder({
      'rows.jsonl': jsonl([{ prompt: 'Hi', response: 'Hello' }]),
      'other.csv': 'prompt,answer\nHi,Hello\n',
    });
    server = await startServer(folder, { selectedDataset: join(folder, 'rows.jsonl') });
  });
  afterEach(() => server.stop());

  it('marks a mistyped placeholder, and answers for it', async () => {
    await server.write(METRIC, 'Judge {prompt} and {respones}');
    const [{ code, range }] = await server.diagnostics(METRIC);
    assert.equal(code, 'unknown-column');
    assert.deepEqual(range, { start: { line: 0, character: 20 }, end: { line: 0, character: 28 } });
    const [fix] = await server.ask('codeAction', METRIC, { range, context: { diagnostics: [] } });
    assert.deepEqual(Object.values(fix.edit.changes), [[{ range, newText: 'response' }]]);
    const offered = await server.ask('completion', METRIC, { position: range.start });
    assert.deepEqual(
      offered.map(({ label }) => label),
      ['prompt', 'response'],
    );
    const position = { line: 0, character: 8 };
    assert.match((await server.ask('hover', METRIC, { position })).contents.value, /1 of 1 row/);
    await assert.rejects(server.ask('rename', METRIC, { position, newName: '1' }), /letters/);
  });

  it('follows the selection, the disk and an unsaved dataset', async () => {
    await server.write(METRIC, 'Judge {response}');
    assert.deepEqual(await server.diagnostics(METRIC), []);
    await select('other.csv');
    await server.diagnostics(METRIC, codesAre('no-responses'));
    await server.diagnostics('other.csv');
    writeFileSync(join(folder, 'other.csv'), 'prompt,response\nHi,Hello\n');
    await server.diagnostics(METRIC, codesAre());
    const path = join(folder, 'other.csv');
    await server.notify('evalpad/unsavedDatasets', { [path]: 'prompt\nHi\n' });
    await server.diagnostics(METRIC, codesAre('no-responses'));
    const edit = (length, text) => ({ [path]: [{ offset: 6, length, text }] });
    await server.notify('evalpad/unsavedDatasets', edit(3, ',response\nHi,Hello'));
    await server.diagnostics(METRIC, codesAre());
    await server.notify('evalpad/unsavedDatasets', edit(18, '\nHi'));
    await server.diagnostics(METRIC, codesAre('no-responses'));
    await server.notify('evalpad/unsavedDatasets', {});
    await server.diagnostics(METRIC, codesAre());
  });

  it('shows broken lines on the selected dataset, until another is selected', async () => {
    await server.write('rows.jsonl', '{"response": "a"}\n{"response": oops}\n{"response": "c"}\n');
    const [broken] = await server.diagnostics('rows.jsonl', (found) => found.length > 0);
    assert.equal(broken.range.start.line, 1);
    await select('other.csv');
    await server.diagnostics('rows.jsonl', codesAre());
  });

  it('notices a missing dataset once it is made', async () => {
    await server.write(METRIC, '---\ndataset: new.csv\n---\n{response}');
    await server.diagnostics(METRIC, codesAre('missing-dataset'));
    await server.diagnostics('rows.jsonl');
    writeFileSync(join(folder, 'new.csv'), 'response\nHello\n');
    await server.diagnostics(METRIC, codesAre());
  });

  it('checks an eval file again as a metric that it names is edited, and clears a closed file', async () => {
    await server.write(METRIC, '{response}');
    await server.write('all.eval.yaml', `metrics: [./${METRIC}]`);
    await server.diagnostics('all.eval.yaml', codesAre());
    await server.write(METRIC, '{response} {nothing}');
    await server.diagnostics('all.eval.yaml', codesAre('unknown-column'));
    await server.close('all.eval.yaml');
    await server.diagnostics('all.eval.yaml', codesAre());
  });

  it('has nothing to say about ordinary Markdown', async () => {
    await server.write('notes.md', '{respones} {');
    assert.equal(
      await server.ask('completion', 'notes.md', { position: { line: 0, character: 12 } }),
      null,
    );
  });
});
