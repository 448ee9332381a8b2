import assert from 'node:assert/strict';
import { join } from 'node:path';
import { isError } from '../../src/core/problem.js';
import { IMPORTS, project } from './support.js';

const metric = (template, more = '') =>
  `m = PointwiseMetric(metric="m", metric_prompt_template=${template}${more})\n`;

const importOf = (code, files) => project(files).import(IMPORTS + code);

/** The text that a judge would be sent, with `«name»` for each placeholder. */
async function sentBy(code) {
  const folder = project();
  const { files, problems } = await folder.import(IMPORTS + code);
  assert.deepEqual(problems, []);
  const [plan] = await folder.plans(join(folder.root, 'out/m.metric.md'), files);
  return plan.metrics[0].template;
}

describe('import from Python', () => {
  describe('strings', () => {
    for (const [literal, expected] of [
      [
        String.raw`'a\'b\"\\\t\x41\101\u00e9\U0001F600\d {response}'`,
        'a\'b"\\\tAAé😀\\d «response»',
      ],
      [String.raw`R"a\n\"b {response}"`, 'a\\n\\"b «response»'],
      ['"""\\\na "b"\n\'\'\' # {response}"""', "a \"b\"\n''' # «response»"],
      [`("a " # note\n  u'b ' r"""{response}""")`, 'a b «response»'],
      ['"a {res" \\\n "ponse}"', 'a «response»'],
      ['"a " + "{response}"', 'a «response»'],
      ['f"a {{response}}"', 'a «response»'],
      ['"  a {response} ".strip() + "."', 'a «response».'],
      ['textwrap.dedent("""\n    a\n  \n      {response}\n    """)', 'a\n\n  «response»'],
      ['"{{response}} {{{prompt}}}"', '{«response»} {{«prompt»}}'],
      [
        String.raw`"<prompt> {{ prompt }} { prompt } {a.b} {% x %} \\<b> {response}"`,
        '<prompt> {{ prompt }} { prompt } {a.b} {% x %} \\<b> «response»',
      ],
      ['"---\\na: b\\n---\\n{response}"', '---\na: b\n---\n«response»'],
    ]) {
      it(`reads ${literal.replaceAll('\n', '⏎')}`, async () =>
        assert.equal(await sentBy(metric(literal)), expected));
    }

    it('leaves tags unescaped in the file', async () => {
      const { read } = await importOf(metric('"<reply>{response}</reply> <prompt>"'));
      assert.equal(read('m.metric.md').body, '<reply>{response}</reply> \\<prompt>');
    });

    it('refuses what a metric file cannot spell', async () => {
      const { names, problems } = await importOf(metric(String.raw`r"C:\{response}"`));
      assert.deepEqual(names, []);
      assert.match(problems[0].message, /right after a backslash/);
    });
  });

  describe('names', () => {
    for (const [how, code] of Object.entries({
      'a constant of a constant': `A: str = "a "\nT = U = A + "{response}"\n${metric('T')}`,
      'the assignment before it': `T = "old"\nT = "a "\nT += "{response}"\n${metric('T')}T = "later"`,
      'a dict': `D = {"t": "a {response}"}\n${metric('D["t"]')}`,
      'unpacked keywords':
        'K = dict(metric="m", metric_prompt_template="a {response}")\nPointwiseMetric(**K)',
      'a constant below its function': `def make():\n  ${metric('T')}T = "a {response}"`,
      'a block': `if __name__ == "__main__":\n  T = "a {response}"\n  ${metric('T')}`,
      'code after magics and mistakes': `%pip install "x\n!ls (\n${metric('"a {response}"')}`,
      'Windows line ends': `T = """a \\\r\n{response}"""\r\n${metric('T')}`,
    })) {
      it(`follows ${how}`, async () => assert.equal(await sentBy(code), 'a «response»'));
    }

    for (const [imports, callee] of [
      ['from vertexai.evaluation import (EvalTask, PointwiseMetric as P,)', 'P'],
      ['import vertexai.preview.evaluation as ev', 'ev.PointwiseMetric'],
      ['import os, vertexai.evaluation', 'vertexai.evaluation.PointwiseMetric'],
      [
        'from vertexai.evaluation.metrics import pointwise_metric',
        'pointwise_metric.PointwiseMetric',
      ],
      [
        'try:\n  from vertexai import evaluation\nexcept ImportError:\n  evaluation = None',
        'evaluation.PointwiseMetric',
      ],
    ]) {
      it(`finds ${callee}`, async () => {
        const code = `${imports}\n${callee}(metric="m", metric_prompt_template="{response}")`;
        assert.deepEqual((await project().import(code)).names, ['m.metric.md']);
      });
    }

    for (const code of [
      `from other import PointwiseMetric\n${metric('"{response}"')}`,
      `class PointwiseMetric: pass\n${metric('"{response}"')}`,
      `# ${metric('"{response}"')}'''\n${metric('"{response}"')}'''`,
    ]) {
      it(`finds nothing in ${code.split('\n', 1)[0]}`, () =>
        assert.rejects(project().import(code), /Found no PointwiseMetric/));
    }

    it('follows names from cell to cell, past a broken cell', async () => {
      const { read } = await project().import('T = "{response}"', 'x = ("""', metric('T'));
      assert.equal(read('m.metric.md').body, '{response}');
    });
  });

  describe('what only running the code would tell', () => {
    for (const [code, why] of [
      [metric('f"{x} {{response}}"'), /it is an f-string/],
      [metric('"a " + f"{x}"'), /it is an f-string/],
      [metric('open("t").read()'), /the result of a call/],
      [metric('"{response}".format(a=1)'), /the result of a call/],
      [metric('"%s" % x'), /computed/],
      [metric(String.raw`"\N{DASH}"`), /escape/],
      [metric('b"{response}"'), /not a plain string/],
      [`from prompts import T\n${metric('T')}`, /`prompts.T`, which is defined outside/],
      [`T = "a"\nif x:\n  T = "b"\n${metric('T')}`, /`T`, which is reassigned in a branch/],
      [`if x:\n  T = "a"\nelse:\n  T = "b"\n${metric('T')}`, /reassigned in a branch/],
      [`T = "a"\nwhile x:\n  ${metric('T')}  T += "b"`, /reassigned in a branch or a loop/],
      [`T = "a"\nfor T in x:\n  ${metric('T')}`, /a loop variable/],
      [`T = "a"\n[${metric('T').slice(4, -1)} for T in x]`, /a loop variable/],
      [`T = "a"\ndef f(T):\n  ${metric('T')}`, /a parameter/],
      [`T = "a"\ndef f():\n  ${metric('T')}T = "b"`, /assigned more than once/],
      [`T = "a"\ndef f():\n  global T\n  T = "b"\n${metric('T')}`, /a function changes/],
      [`T = "a"\nwith x as T:\n  ${metric('T')}`, /`T`, which is set by/],
      [`T = "a"\nT, U = x\n${metric('T')}`, /together with/],
      [`D = {"t": "a"}\nD["t"] = "b"\n${metric('D["t"]')}`, /changed after/],
      [metric('"{response}"', ', **more'), /`more`, which is defined outside/],
      [
        metric('"{response}"', ', system_instruction=load()'),
        /`system_instruction` cannot be known/,
      ],
      [`T = "0123456789"\n${'T = T + T\n'.repeat(60)}${metric('T')}`, /larger than a million/],
    ]) {
      it(`says ${why.source}`, async () => {
        const { names, problems } = await importOf(code);
        assert.deepEqual([names, problems.length], [[], 1]);
        assert.equal(problems[0].code, 'python-unknown');
        assert.match(problems[0].message, why);
      });
    }

    it('names the line, and still imports the rest', async () => {
      const { names, problems } = await importOf(
        `T = f"{x}"\n${metric('T')}${metric('"{response}"')}`,
      );
      assert.deepEqual(names, ['m.metric.md']);
      assert.deepEqual(problems[0].range.start, { line: 3, column: 5 });
    });

    it('does not take a changed list for the one that was written', async () => {
      const { problems } = await importOf(
        'M = ["bleu"]\nM.append("rouge")\nEvalTask(dataset="rows.jsonl", metrics=M)',
      );
      assert.match(problems[0].message, /`M`, which is changed/);
    });
  });

  describe('metrics', () => {
    const guide = 'criteria={"Tone": "Warm."}, rating_rubric={"1": "Yes", "0": "No"}';

    it('keeps the guided form', async () => {
      const { read } = await importOf(
        metric(`PointwiseMetricPromptTemplate(${guide}, input_variables=["prompt"])`),
      );
      assert.deepEqual(read('m.metric.md'), {
        input_variables: ['prompt'],
        criteria: { Tone: 'Warm.' },
        rating_rubric: { 0: 'No', 1: 'Yes' },
      });
    });

    it('takes a template that no metric uses', async () => {
      const { read } = await importOf(`tone = PairwiseMetricPromptTemplate(${guide})`);
      assert.equal(read('tone.metric.md').kind, 'pairwise');
    });

    it('fills placeholders in criteria, as the SDK does', async () => {
      const code = metric(
        `PointwiseMetricPromptTemplate(${guide.replace('Warm', 'Like {reference}')})`,
      );
      assert.match(await sentBy(code), /Tone: Like «reference»\.[^]*«response»/);
      assert.deepEqual((await importOf(code)).read('m.metric.md').scale, [0, 1]);
    });

    it("stands Evalpad's wording in for an example, and says so", async () => {
      const { read, problems } = await importOf(
        metric('MetricPromptTemplateExamples.get_prompt_template("verbosity")'),
      );
      assert.equal(read('m.metric.md').best, 0);
      assert.equal(problems[0].code, 'scored-differently');
    });

    it('lets a judge in the code beat an outdated comment', async () => {
      const config =
        ', autorater_config=AutoraterConfig(autorater_model=f"{HOME}/publishers/google/models/new")';
      const { read } = await importOf(
        metric('"{response}"', `${config},\n# evalpad: judge: "gemini/old"\n`),
      );
      assert.equal(read('m.metric.md').judge, 'vertex/new');
    });

    it('refuses a comment that it cannot read', async () => {
      const { problems } = await importOf(
        metric('"{response}"', ',\n# evalpad: dataset: "/x.csv"\n'),
      );
      assert.match(problems[0].message, /cannot read this comment/);
    });

    it('keeps any name inside the folder, and apart from the others', async () => {
      const named = (name) =>
        `PointwiseMetric(metric="${name}", metric_prompt_template="{response}")\n`;
      const { names, read } = await importOf(
        ['../../x', 'Tone', 'tone', 'CON'].map(named).join(''),
      );
      assert.deepEqual(names, [
        '____x.metric.md',
        'Tone.metric.md',
        'tone_2.metric.md',
        'CON_.metric.md',
      ]);
      assert.equal(read('tone_2.metric.md').name, 'tone');
    });
  });

  describe('tasks', () => {
    it('reads the dataset, metrics, models and settings', async () => {
      const { read, problems } = await importOf(`
p = PairwiseMetric(metric="p", metric_prompt_template="{baseline_model_response} {response}", baseline_model="old")
task = EvalTask(
    dataset=pd.read_json("rows.jsonl", lines=True).rename(columns={"context": "reference"}),
    metrics=["bleu", Rouge(rouge_type="rouge4", use_stemmer=True), MetricPromptTemplateExamples.Pointwise.SAFETY, p],
    autorater_config=AutoraterConfig(sampling_count=6),
    experiment="trial",
)
model = GenerativeModel("new", system_instruction=["Be", "kind"], generation_config={"temperature": 0})
task.evaluate(model=model, prompt_template="Q: {prompt}", evaluation_service_qps=2)`);
      assert.deepEqual(problems.filter(isError), []);
      const column_mapping = { reference: 'context' };
      assert.deepEqual(read('script.eval.yaml'), {
        dataset: '../rows.jsonl',
        candidates: ['./candidate.candidate.md'],
        baseline: './baseline.candidate.md',
        metrics: [
          { metric: 'bleu', column_mapping },
          { metric: 'rouge_4', use_stemmer: true, column_mapping },
          { metric: 'safety', sampling_count: 6 },
          './p.metric.md',
        ],
        experiment: 'trial',
        qps: 12,
      });
      assert.equal(read('p.metric.md').sampling_count, 6);
      assert.deepEqual(read('baseline.candidate.md'), { model: 'vertex/old', body: 'Q: {prompt}' });
      assert.deepEqual(read('candidate.candidate.md'), {
        model: 'vertex/new',
        system_instruction: 'Be\nkind',
        generation_config: { temperature: 0 },
        body: 'Q: {prompt}',
      });
    });

    it('writes rows that are in the code as a dataset', async () => {
      const { read, textOf } = await importOf(
        'r = ["a", "b"]\nEvalTask(dataset=pd.DataFrame({"response": r, "reference": ["a", None]}), metrics=["bleu"])',
      );
      assert.equal(read('script.eval.yaml').dataset, 'script.jsonl');
      assert.equal(
        textOf('script.jsonl'),
        '{"response":"a","reference":"a"}\n{"response":"b","reference":null}\n',
      );
    });

    it('ignores a mapping whose key is a column, as the SDK does', async () => {
      const { read } = await importOf(`${metric('"{prompt} {facts} {response}"')}EvalTask(
        dataset="rows.jsonl", metrics=[m], metric_column_mapping={"prompt": "history", "facts": "context"},
      ).evaluate(response_column_name="reference")`);
      assert.deepEqual(read('m.metric.md').column_mapping, {
        facts: 'context',
        response: 'reference',
      });
    });

    it('names what it leaves out', async () => {
      const { read, problems } = await importOf(
        'EvalTask(dataset="gs://b/x.jsonl", metrics=["exact_match", CustomMetric("c", f), "rb_x", other])',
      );
      assert.deepEqual(read('script.eval.yaml'), { metrics: ['exact_match'] });
      assert.deepEqual(
        problems.map(({ severity }) => severity),
        Array(4).fill('warning'),
      );
    });

    for (const [what, task] of Object.entries({
      'a model that is a function':
        'EvalTask(dataset="rows.jsonl", metrics=["bleu"]).evaluate(model=app.ask)',
      'a computed column':
        'EvalTask(dataset=pd.read_csv("r.csv").assign(response=ask()), metrics=["bleu"])',
    })) {
      it(`writes no eval file that would score other responses than ${what} gives`, async () => {
        const { names, problems } = await importOf(task);
        assert.deepEqual(names, []);
        assert.match(problems.find(isError).message, /cannot be known without running the code/);
      });
    }
  });

  it('refuses a file that is too long or too deep', () => {
    const { script } = project();
    assert.throws(() => script('#'.repeat(2_000_001)), /at most 2 million/);
    assert.throws(() => script(`x = ${'['.repeat(5000)}${']'.repeat(5000)}`), /nested too deeply/);
  });
});
