import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { conformancePath, describeConformance } from '../../support/conformance.js';
import { jsonl, scratchFolder } from '../../support/scratch.js';
import { startStandIn } from '../../support/stand-in.js';
import {
  choose,
  executeCommand,
  figuresOf,
  project,
  scriptedUser,
  setting,
  tick,
} from './project.js';

const ROWS = [
  { question: 'One?', answer: 'a', ground_truth: 'a' },
  { question: 'Two?', answer: 'b', ground_truth: 'x' },
  { question: 'Three?', answer: 'c', ground_truth: 'c' },
  { question: 'Four?', answer: 'd', ground_truth: 'x' },
];
const PLAIN = ROWS.map((row) => ({ response: row.answer, reference: row.ground_truth }));

const titles = (user) => user.asked.map(({ title }) => title);
const firstChoice = ({ items }) => items.find(({ kind }) => kind === undefined);

function withLocalModel(reply) {
  let standIn;
  before(async () => {
    standIn = await startStandIn({ reply, models: ['small'] });
    const { LOCAL_BASE_URL: local, OLLAMA_BASE_URL: ollama } = standIn.env;
    await setting('providerAddresses', { local, ollama });
  });
  after(async () => {
    await setting('providerAddresses', undefined);
    await standIn.close();
  });
}

describe('Run Evaluation', () => {
  const user = scriptedUser();
  withLocalModel(() => 'a');

  it('asks for metrics and columns, remembers them, and saves them as an eval file', async () => {
    const file = project({ 'data/rows.jsonl': jsonl(ROWS) });
    user.answers = [tick('exact_match'), choose('answer'), choose('ground_truth')];
    const [run] = await executeCommand('evalpad.run', file('data/rows.jsonl'));
    assert.equal(figuresOf(run).mean, 0.5);
    assert.deepEqual(
      user.asked.slice(1).map((it) => firstChoice(it).label),
      ['answer', 'ground_truth'],
    );

    user.answers = [({ items }) => items.filter(({ picked }) => picked)];
    assert.equal(
      figuresOf((await executeCommand('evalpad.run', file('data/rows.jsonl')))[0]).mean,
      0.5,
    );
    assert.equal(user.asked.length, 4);

    user.answers = [file('saved')];
    await executeCommand('evalpad.saveAsEvalFile', file('data/rows.jsonl'));
    await executeCommand('evalpad.forgetAnswers');
    assert.match(
      readFileSync(file('saved.eval.yaml').fsPath, 'utf8'),
      /^dataset: \.\/data\/rows\.jsonl$/m,
    );
    assert.equal(figuresOf((await executeCommand('evalpad.run'))[0]).mean, 0.5);
    assert.equal(user.asked.length, 5);
  });

  it('drops an answer once the dataset has the column itself', async () => {
    const dataset = project({ 'rows.jsonl': jsonl(ROWS) })('rows.jsonl');
    const request = { file: dataset.fsPath, metrics: ['exact_match'] };
    user.answers = [choose('answer'), choose('ground_truth')];
    await executeCommand('evalpad.run', request);
    const mended = jsonl(ROWS.map((row) => ({ ...row, reference: row.answer })));
    await vscode.workspace.fs.writeFile(dataset, Buffer.from(mended));
    assert.equal(figuresOf((await executeCommand('evalpad.run', request))[0]).mean, 1);
  });

  it('offers a model where there are no responses, and saves it as a candidate', async () => {
    const file = project({
      'rows.jsonl': jsonl(ROWS.map((row) => ({ ...row, answer: undefined }))),
    });
    const answers = {
      'Choose Metrics': tick('exact_match'),
      'Choose a Column for "response"': choose('Generate'),
      'Generate Responses': choose('local/small'),
      'Save as Eval File': () => file('saved.eval.yaml'),
    };
    user.answers = Array(6).fill((question) => (answers[question.title] ?? firstChoice)(question));
    assert.equal(
      figuresOf((await executeCommand('evalpad.run', file('rows.jsonl')))[0]).mean,
      0.25,
    );
    await executeCommand('evalpad.saveAsEvalFile', file('rows.jsonl'));
    await executeCommand('evalpad.forgetAnswers');
    const [saved] = await executeCommand('evalpad.run', file('saved.eval.yaml'));
    assert.deepEqual([figuresOf(saved).mean, saved.usage.calls], [0.25, 0]);
  });

  it('evaluates unsaved text, through edits and a change of line endings', async () => {
    const dataset = project({ 'rows.jsonl': jsonl(PLAIN) })('rows.jsonl');
    const editor = await vscode.window.showTextDocument(dataset);
    const means = [];
    async function replace(...changes) {
      await editor.edit((edit) => {
        for (const [from, to] of changes) {
          const at = editor.document.getText().indexOf(from);
          const ends = [at, at + from.length].map((offset) => editor.document.positionAt(offset));
          edit.replace(new vscode.Range(...ends), to);
        }
      });
      const [run] = await executeCommand('evalpad.run', {
        file: dataset.fsPath,
        metrics: ['exact_match'],
      });
      means.push(figuresOf(run).mean);
    }
    await replace(['"b"', '"x"']);
    await replace(['"a"', '"longer"'], ['"c"', '"longer too"']);
    await editor.edit((edit) => edit.setEndOfLine(vscode.EndOfLine.CRLF));
    await replace(['"d"', '"x"']);
    await executeCommand('workbench.action.files.revert');
    await replace();
    assert.deepEqual(means, [0.75, 0.25, 0.5, 0.5]);
  });

  it('takes the first rows, a sample, or the selected lines', async () => {
    const file = project({
      'rows.jsonl': jsonl(PLAIN),
      'a.eval.yaml': 'dataset: rows.jsonl\nmetrics: [exact_match]',
    });
    const editor = await vscode.window.showTextDocument(file('rows.jsonl'));
    editor.selection = new vscode.Selection(1, 0, 2, 0);
    const run = async (...answers) => {
      user.answers = answers;
      const [{ selection, rowCount }] = await executeCommand(
        'evalpad.runOnRows',
        file('a.eval.yaml'),
      );
      return { ...selection, rowCount };
    };
    assert.deepEqual(await run(choose('First'), '3'), { kind: 'first', count: 3, rowCount: 3 });
    assert.deepEqual(await run(choose('sample'), '2', '7'), {
      kind: 'sample',
      count: 2,
      seed: 7,
      rowCount: 2,
    });
    assert.deepEqual(await run(choose('Selected')), {
      kind: 'lines',
      ranges: [[2, 2]],
      rowCount: 1,
    });
  });

  it('reports a misspelt placeholder in place, and asks nothing', async () => {
    const file = project({ 'rows.jsonl': jsonl(PLAIN), 'a.metric.md': 'Rate this.\n{respones}' });
    await executeCommand('evalpad.selectDataset', file('rows.jsonl'));
    assert.equal(await executeCommand('evalpad.run', file('a.metric.md')), undefined);
    assert.match(user.errors[0], /a\.metric\.md:2:\d+: .*respones/);
    assert.deepEqual(user.asked, []);
  });

  it('reads a dataset outside the project only with consent, and asks once', async () => {
    const outside = join(scratchFolder({ 'rows.jsonl': jsonl(PLAIN) }), 'rows.jsonl');
    const file = project({ 'a.eval.yaml': `dataset: ${outside}\nmetrics: [exact_match]` })(
      'a.eval.yaml',
    );
    assert.equal(await executeCommand('evalpad.run', file), undefined);
    user.answers = ['Allow'];
    await executeCommand('evalpad.run', file);
    assert.equal((await executeCommand('evalpad.run', file))[0].status, 'done');
    assert.equal(user.asked.length, 2);
  });

  it('inserts a template in the form that suits the place', async () => {
    const file = project({
      'a.metric.md': '',
      'b.metric.md': 'Be kind. ',
      'c.eval.yaml': 'metrics:\n  - ',
    });
    async function inserted(name) {
      const editor = await vscode.window.showTextDocument(file(name));
      const end = editor.document.positionAt(Infinity);
      editor.selection = new vscode.Selection(end, end);
      await executeCommand('evalpad.insertTemplate', { name: 'coherence' });
      return editor.document.getText();
    }
    const predefined = new URL('../../../src/catalog/metrics/coherence.metric.md', import.meta.url);
    assert.equal(await inserted('a.metric.md'), readFileSync(predefined, 'utf8'));
    assert.match(await inserted('b.metric.md'), /^Be kind\. (?!---)[^]*\{prompt\}[^]*\{response\}/);
    assert.equal(await inserted('c.eval.yaml'), 'metrics:\n  - coherence');
  });

  it('makes a metric of the selected text', async () => {
    const file = project({ 'judge.py': 'PROMPT = """\n  Rate {response}\n"""\n' });
    const editor = await vscode.window.showTextDocument(file('judge.py'));
    editor.selection = new vscode.Selection(0, 9, 2, 3);
    user.answers = ['calm'];
    await executeCommand('evalpad.newMetricFromSelection');
    const { document } = vscode.window.activeTextEditor;
    assert.deepEqual(
      [document.uri.path, document.getText()],
      [file('calm.metric.md').path, 'Rate {response}\n'],
    );
    assert.deepEqual(titles(user), ['New Metric from Selection']);
  });
});

describeConformance('datasets as they were found', () => {
  const user = scriptedUser();
  withLocalModel();
  before(() => setting('judge', 'local/small'));
  after(() => setting('judge', undefined));

  for (const metric of ['rouge_l_sum', 'fluency']) {
    it(`never dead-end with ${metric}, for a user who takes each first offer`, async () => {
      const names = readdirSync(conformancePath('as-found'));
      const read = (name) => [name, readFileSync(conformancePath(`as-found/${name}`))];
      const file = project(Object.fromEntries(names.map(read)));
      for (const name of names) {
        user.answers = [tick(metric), ...Array(6).fill(firstChoice)];
        const runs = await executeCommand('evalpad.run', file(name));
        assert.deepEqual(user.errors, [], name);
        assert.equal(figuresOf(runs[0]).scored, runs[0].rowCount, name);
      }
    });
  }
});
