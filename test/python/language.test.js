import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { applyEdits } from '../../src/core/files/write.js';
import { importTarget } from '../../src/core/vertex/python/import/import.js';
import { pythonCompletions } from '../../src/core/vertex/python/language/completion.js';
import { pythonLenses } from '../../src/core/vertex/python/language/lenses.js';
import { pythonProblems } from '../../src/core/vertex/python/language/problems.js';
import { mentionsSdk } from '../../src/core/vertex/python/mentions.js';
import { IMPORTS, project } from './support.js';

const metric = (template) =>
  `m = PointwiseMetric(metric="m", metric_prompt_template=${template})\n`;
const task = (more = '', evaluate = '') =>
  `EvalTask(dataset="rows.jsonl", metrics=[m]${more}).evaluate(${evaluate})\n`;

/** Asserts that the problems are exactly at the «marks», and gives them. */
async function assertMarks(marked, workspace) {
  const { script, context } = project({}, workspace);
  const code = IMPORTS + marked.replace(/[«»]/g, '');
  const problems = await pythonProblems(script(code), context);
  const marks = problems.flatMap(({ range: { start, end } }) => [
    { range: { start, end: start }, text: '«' },
    { range: { start: end, end }, text: '»' },
  ]);
  assert.equal(applyEdits(code, marks), IMPORTS + marked);
  return problems.map((problem) => ({
    ...problem,
    fixed: problem.fixes?.[0] && applyEdits(code, problem.fixes[0].edits).slice(IMPORTS.length),
  }));
}

/** The code after each completion at the ¦, by name. */
async function completionsAt(marked, workspace) {
  const { script, context } = project({}, workspace);
  const parsed = script(marked.replace('¦', ''));
  const items = await pythonCompletions(parsed, parsed.position(marked.indexOf('¦')), context);
  return Object.fromEntries(items.map((item) => [item.name, applyEdits(parsed.text, [item])]));
}

describe('Python in the editor', () => {
  describe('diagnostics', () => {
    for (const [where, code] of Object.entries({
      'a string': metric('"{prompt} {«respones»}"'),
      'a string after escapes': metric(String.raw`"\n\u00e9\U0001F600😀\\ {«resp\x6fnes»}"`),
      'a constant of many lines': `T = """\\\n  a\n  {«respones»}"""\n${metric('textwrap.dedent(T).strip()')}`,
      'concatenated strings': metric('("{prompt}"\n r"\\d{«respones»}")'),
      'an f-string': metric('f"{{«respones»}}"'),
      'input variables': metric(
        'PointwiseMetricPromptTemplate(criteria={}, rating_rubric={}, input_variables=["«respones»"])',
      ),
      criteria: metric(
        'PointwiseMetricPromptTemplate(criteria={"a": "{«respones»}"}, rating_rubric={})',
      ),
    })) {
      it(`marks and mends a misspelt placeholder in ${where}`, async () => {
        const [problem] = await assertMarks(code + task());
        assert.deepEqual([problem.code, problem.severity], ['unknown-column', 'error']);
        assert.equal(problem.fixed, code.replace(/«.*»/, 'response') + task());
      });
    }

    it('is silent on JSON, tags and other text', () =>
      assertMarks(metric(`'{"score": 3} <response>{response}</response> <br> a < b {}'`) + task()));

    it('warns of spellings that only Evalpad would fill', async () => {
      const problems = await assertMarks(
        metric('"«<prompt>» «{{response}}» «{ context }»"') + task(),
      );
      assert.deepEqual(
        problems.map(({ message }) => message),
        [
          'The SDK sends <prompt> as text. Write {prompt}.',
          'The SDK sends the outer braces of {{response}} too. Write {response}.',
          'The SDK sends { context } as text. Write {context}.',
        ],
      );
      const [inFString] = await assertMarks(metric('f"«<prompt>»"') + task());
      assert.equal(inFString.fixed, metric('f"{{prompt}}"') + task());
    });

    it('matches names exactly, as the SDK does', async () => {
      const problems = await assertMarks(metric('"{«Prompt»} {«prediction»}"') + task());
      assert.deepEqual(
        problems.map(({ code }) => code),
        ['inexact-column', 'inexact-column'],
      );
    });

    it('knows mapped, added and generated columns', () =>
      assertMarks(
        `${metric('"{a} {b} {prompt} {response}"')}df = pd.DataFrame({"q": ["x"]})\n` +
          'EvalTask(dataset=df.assign(b=f()), metrics=[m], metric_column_mapping={"a": "q"})' +
          '.evaluate(model="g", prompt_template="{q} {«prompt»}")',
      ));

    it('warns of a mapping that the SDK ignores', async () => {
      const mapping = ', metric_column_mapping={"prompt": «"context"»}';
      const [problem] = await assertMarks(metric('"{prompt}"') + task(mapping));
      assert.equal(problem.code, 'ignored-mapping');
    });

    it('only warns against the selected dataset, and is silent with none', async () => {
      const [problem] = await assertMarks(metric('"{«respones»}"'), {
        selectedDataset: 'rows.jsonl',
      });
      assert.equal(problem.severity, 'warning');
      await assertMarks(metric('"{respones}"'));
    });

    it('only hints at what it cannot know', async () => {
      const [problem] = await assertMarks(metric('«f"{x}"»') + task());
      assert.deepEqual([problem.code, problem.severity], ['python-unknown', 'hint']);
    });

    it('reads no dataset outside the project unasked', async () => {
      const outside = JSON.stringify(`${project().root}/rows.jsonl`);
      const [problem] = await assertMarks(
        `${metric('"{respones}"')}EvalTask(dataset=«${outside}», metrics=[m])`,
      );
      assert.equal(problem.code, 'needs-consent');
    });
  });

  describe('completion', () => {
    for (const [typed, completed] of [
      ['"a {¦"', '"a {context}"'],
      ['"\\n{co¦} b"', '"\\n{context} b"'],
      ['"{pr¦ompt}"', '"{context}"'],
      ['f"{{¦"', 'f"{{context}}"'],
      [
        'PointwiseMetricPromptTemplate(input_variables=["¦"])',
        'PointwiseMetricPromptTemplate(input_variables=["context"])',
      ],
    ]) {
      it(`completes ${typed}`, async () => {
        assert.equal(
          (await completionsAt(metric(typed) + task())).context,
          metric(completed) + task(),
        );
      });
    }

    it('offers only names that the SDK can fill, and only in a placeholder', async () => {
      const names = Object.keys(await completionsAt(metric('"{¦"') + task()));
      assert.deepEqual(
        names,
        'prompt response baseline_model_response reference history context meta'.split(' '),
      );
      assert.deepEqual(await completionsAt(metric('"{prompt} ¦"') + task()), {});
      assert.deepEqual(await completionsAt(`other = "{¦"\n${metric('"{prompt}"')}`), {});
    });
  });

  it('puts a lens on each metric and task, with the reason if it cannot run', () => {
    const lenses = pythonLenses(
      project().script(metric('load()'), `x = 1\n${metric('"{a}"')}${task()}`),
    );
    assert.deepEqual(
      lenses.map(({ range, isTask, obstacle }) => [range.start.line, isTask, Boolean(obstacle)]),
      [
        [1, false, true],
        [4, false, false],
        [5, true, false],
      ],
    );
  });

  it('runs a metric as its task would, from files that are not on the disk', async () => {
    const { script, context, plans } = project();
    const parsed = script(
      `${metric('"{response}"')}EvalTask(dataset={"prompt": ["Hi"]}, metrics=[m, "bleu"]).evaluate(model="g")`,
    );
    const { file, files } = await importTarget(parsed, parsed.metrics[0], 'run', context);
    const [plan] = await plans(file, files);
    assert.deepEqual(
      [plan.metrics.map(({ name }) => name), plan.candidate.model],
      [['m'], 'vertex/g'],
    );
    assert.deepEqual([...files.keys()].filter(existsSync), []);
  });

  it('saves under a free name', async () => {
    const { script, context } = project({ 'm.metric.md': 'Mine: {response}' });
    const parsed = script(metric('"{response}"'));
    const { file, files } = await importTarget(parsed, parsed.metrics[0], 'save', context);
    assert.match(file, /m_2\.metric\.md$/);
    assert.equal(files.get(file), '---\nname: m\n---\n{response}\n');
  });

  it('leaves other Python alone', () => {
    assert.ok(mentionsSdk(['import vertexai', metric('"{a}"')]));
    assert.ok(!mentionsSdk(['class EvalTask: pass']));
    assert.ok(!mentionsSdk(['import vertexai\nvertexai.init()']));
  });
});
