import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { predefinedRequest } from '../../src/core/vertex/python/export/export.js';
import { jsonl } from '../support/scratch.js';
import { front, METRICS, project } from './support.js';

const exportMetric = async (text, more) =>
  project({ 'm.metric.md': text }, { selectedDataset: 'rows.jsonl', ...more }).export(
    'm.metric.md',
  );

const exportEval = (keys, files) =>
  project({ 'e.eval.yaml': `dataset: rows.jsonl\n${keys}`, ...files }).export('e.eval.yaml');

/** The opening comment, unwrapped. */
const notesOf = ({ code }) => code.slice(0, code.indexOf('\n\n')).replace(/\n# {3}/g, ' ');

describe('export to Python', () => {
  it('writes every kind of placeholder as {name}, and leaves JSON alone', async () => {
    const { code } = await exportMetric(
      '<response> {{ context }} {{{reference}}} {"score": 3} C:\\x',
    );
    assert.ok(
      code.includes('"""\\\n{response} {context} {reference} {"score": 3} C:\\\\x"""'),
      code,
    );
  });

  it("names a workbook's sheet and header, and the first row that pandas reads otherwise", async () => {
    const workbook = readFileSync(new URL('../fixtures/datasets/replies.xlsx', import.meta.url));
    const files = { 'a.xlsx': workbook, 'm.metric.md': front({ dataset: 'a.xlsx' }, '{response}') };
    const exported = await project(files).export('m.metric.md');
    assert.match(exported.code, /sheet_name="Replies",\s+skiprows=3/);
    assert.match(notesOf(exported), /as in row 5\./);
  });

  it('keeps what the SDK cannot express in comments', async () => {
    const { code } = await exportMetric(METRICS.every_key);
    assert.match(code, /^ {4}# evalpad: scale: \{"min": 0, "max": 10\}$/m);
    assert.match(code, /^ {4}# evalpad: pass: "<= 2.5"$/m);
    assert.match(code, /models\/gemini-3.5-flash",\n +sampling_count=2/);
    assert.match(code, /system_instruction="You review replies."/);
  });

  it('lets no text end a line of a comment, hide, or name an encoding', async () => {
    const { code } = await exportMetric(METRICS.hostile.replace('exit(7) #', 'coding: utf-7'));
    assert.doesNotMatch(code, /[^\P{Cc}\n]|[\u2028\u202e]|^exit/mu);
    assert.doesNotMatch(code.split('\n', 2).join('\n'), /coding/);
  });

  for (const [form, text, line, column] of [
    ['a template', 'Grade {response}.\nWrite \\{response} as is.', 2, 8],
    [
      'criteria',
      front({ criteria: { a: 'Like {response}.' }, rating_rubric: { 0: 'x', 1: 'y' } }),
      2,
      22,
    ],
  ]) {
    it(`refuses a literal {name} in ${form}, at its place`, () =>
      assert.rejects(exportMetric(text), ({ problems: [problem, ...others] }) => {
        assert.equal(problem.code, 'literal-placeholder');
        assert.match(problem.file, /m\.metric\.md$/);
        assert.deepEqual([problem.range.start, others], [{ line, column }, []]);
        return true;
      }));
  }

  it('refuses a file that has errors', () =>
    assert.rejects(exportMetric('Grade {respones}.'), /no column "respones"/));

  it('divides qps by the samples of an evaluation', async () => {
    const { code } = await exportEval('metrics: [bleu, fluency]\nqps: 10\nsampling_count: 8');
    assert.match(code, /evaluation_service_qps=1.25\b/);
  });

  it('imports the stable package unless a judge or a trajectory needs the preview', async () => {
    const packageOf = async (name) =>
      /^from (\S+) import [^]*?EvalTask/m.exec(
        (await project().exportRequest(predefinedRequest(name))).code,
      )[1];
    assert.equal(await packageOf('rouge_l'), 'vertexai.evaluation');
    assert.equal(await packageOf('fluency'), 'vertexai.preview.evaluation');
    assert.equal(await packageOf('trajectory_recall'), 'vertexai.preview.evaluation');
  });

  it('names what scores differently, and warns of what is left out', async () => {
    const exported = await exportEval(
      'metrics: [bleu, rouge_1, chrf, { metric: exact_match, trim: true }]',
    );
    assert.match(
      notesOf(exported),
      /BLEU scores 0 .*\n.*ROUGE reads only a-z.*\n.*no chrf.*\n.*no trim option/,
    );
    assert.deepEqual(
      exported.warnings.map(({ message }) => message),
      ['Vertex AI has no chrf, so it is left out.'],
    );
    assert.doesNotMatch(
      notesOf(await exportEval('metrics: [{ metric: rouge_1, tokenizer: ascii }]')),
      /ROUGE|option/,
    );
  });

  it('refuses when nothing would be left', () =>
    assert.rejects(exportEval('metrics: [chrf]'), /can run none of these metrics/));

  it("always names a judge: the user's own default, if Vertex AI has it", async () => {
    const withDefault = (judge) => exportMetric(METRICS.plain, { settings: { judge } });
    assert.match(
      (await withDefault('gemini/gemini-3.5-flash')).code,
      /^DEFAULT_JUDGE = .*\/gemini-3.5-flash"$/m,
    );
    const { code, warnings } = await withDefault('ollama/qwen3');
    assert.match(code, /^DEFAULT_JUDGE = .*\/gemini-3.8-flash"$/m);
    assert.match(warnings[0].message, /cannot judge with ollama\/qwen3/);
  });

  it('renames the columns of a pair, and maps none', async () => {
    const { code } = await exportMetric(METRICS.own_sides);
    assert.match(code, /A: \{baseline_model_response\}\nB: \{response\}/);
    assert.match(
      code,
      /baseline_model_response=dataset\["reference"\],\s+response=dataset\["context"\]/,
    );
    assert.doesNotMatch(code, /metric_column_mapping/);
  });

  it('puts the baseline first, since the service takes A for it', async () => {
    const { code } = await exportMetric(METRICS.candidate_first);
    assert.match(code, /A: \{baseline_model_response\}\nB: \{response\}/);
  });

  it('gives a task each to metrics that read one name from different columns', async () => {
    const { code } = await exportEval(
      'metrics: [bleu, { metric: rouge_l, column_mapping: { reference: context } }, exact_match]',
    );
    assert.deepEqual(code.match(/metrics=\[.*?\]/g), [
      'metrics=["bleu", "exact_match"]',
      'metrics=["rouge_l"]',
    ]);
  });

  it('keeps each threshold with the task of its metric', async () => {
    const { code } = await exportEval(
      'metrics: [rouge_3, rouge_4]\nthresholds: { rouge_4/mean: "> 0" }',
    );
    assert.deepEqual(code.match(/thresholds: .*|"rouge\d"/g), [
      '"rouge3"',
      'thresholds: {"rouge_4/mean": "> 0"}',
      '"rouge4"',
    ]);
  });

  it('leaves out rows that the SDK would fail on, and says so', async () => {
    const rows = jsonl([{ response: 'a', reference: 1 }, { response: 'b' }]);
    const exported = await exportEval('metrics: [bleu]', { 'rows.jsonl': rows });
    assert.match(
      exported.code,
      /dropna\(subset=\["reference"\]\)[^]*dataset\["reference"\]\.map\(as_text\)/,
    );
    assert.match(notesOf(exported), /Rows without "reference" are left out/);
  });

  it('reads a CSV file as Evalpad does', async () => {
    const folder = project({ 'r.csv': 'Title\nresponse;reference\na;b\nc;d\n' });
    const { code } = await folder.exportRequest({
      file: join(folder.root, 'r.csv'),
      metrics: ['bleu'],
    });
    assert.match(code, /"r.csv",\s+sep=";",\s+skiprows=1,\s+dtype=str,\s+keep_default_na=False/);
  });
});
