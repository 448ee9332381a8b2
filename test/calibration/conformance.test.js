import assert from 'node:assert/strict';
import { choice, useProjects } from '../cli/project.js';
import { assertClose } from '../support/close.js';
import {
  conformanceJson,
  conformancePath,
  conformanceRows,
  describeConformance,
} from '../support/conformance.js';

const CLASS_KEYS = {
  n: 'rows',
  accuracy: 'accuracy',
  accuracy_balanced: 'balanced_accuracy',
  f1_score_balanced: 'f1_weighted',
  cohen_kappa: 'cohen_kappa',
};
const ORDERED_KEYS = ['pearson', 'spearman', 'kendall_tau_b', 'mean_absolute_error'];

function assertClassFigures(actual, expected, name) {
  for (const [key, theirs] of Object.entries(CLASS_KEYS)) {
    assertClose(actual[key], expected[theirs], `${name} ${key}`);
  }
  assert.deepEqual(actual.confusion_matrix, expected.confusion_matrix, name);
  assert.deepEqual(actual.confusion_matrix_labels, expected.labels, name);
}

describeConformance('evalpad calibrate', function () {
  this.timeout(120_000);
  const open = useProjects();

  async function fromColumns(project, file, predicted, human) {
    const flags = ['--predicted', predicted, '--human', human, '--json'];
    const { stdout, stderr } = await project.command('calibrate', conformancePath(file), ...flags);
    assert.ok(stdout, stderr);
    return JSON.parse(stdout).metrics[predicted];
  }

  it("gives scikit-learn's and SciPy's figures for the HANNA ratings", async () => {
    const project = await open({});
    const file = 'calibration-pointwise.jsonl';
    const { ratings, means } = conformanceJson('expected/calibration-pointwise.summary.json');
    const rated = await fromColumns(project, file, 'judge_rating', 'human_rating');
    assertClassFigures(rated, ratings, 'ratings');
    for (const key of [...ORDERED_KEYS, 'cohen_kappa_quadratic']) {
      assertClose(rated[key], ratings[key], key);
    }
    const averaged = await fromColumns(project, file, 'judge_mean', 'human_mean');
    for (const key of ORDERED_KEYS) assertClose(averaged[key], means[key], `means ${key}`);
  });

  it("gives scikit-learn's figures for every LLMBar judge in each order", async () => {
    const project = await open({});
    const { judges } = conformanceJson('expected/calibration-pairwise.summary.json');
    for (const [judge, { original, swapped }] of Object.entries(judges)) {
      const orders = { [`${judge}_choice`]: original, [`${judge}_choice_swapped`]: swapped };
      for (const [column, expected] of Object.entries(orders)) {
        const found = await fromColumns(
          project,
          'calibration-pairwise.jsonl',
          column,
          'human_choice',
        );
        assertClassFigures(found, expected, column);
        assert.equal(found.left_out.unscored, expected.no_verdict, column);
      }
    }
  });

  it("reproduces LLMBar's published table through a flipped pairwise run", async () => {
    const rows = conformanceRows('calibration-pairwise.jsonl');
    const published = conformanceJson('expected/calibration-pairwise.published.json');
    const complete = Object.keys(published).filter((judge) =>
      rows.every((row) => row[`${judge}_choice`] && row[`${judge}_choice_swapped`]),
    );
    assert.ok(complete.length > 1 && complete.includes('gpt4_rules'));

    // The stand-in knows the order only from where each response stands in the request.
    const shown = (row, a, b) => `Task: ${row.prompt}\n(a) ${a}\n(b) ${b}\nWhich is better?`;
    const reply = ({ model, prompt }) => {
      for (const row of rows) {
        const { baseline_model_response: baseline, response } = row;
        if (prompt.startsWith(shown(row, baseline, response))) {
          return choice(row[`${model}_choice`] === 'BASELINE' ? 'A' : 'B');
        }
        if (prompt.startsWith(shown(row, response, baseline))) {
          return choice(row[`${model}_choice_swapped`] === 'BASELINE' ? 'B' : 'A');
        }
      }
      return 'This request shows no known pair.';
    };
    const entries = complete.map(
      (judge) => `  - { metric: ./better.metric.md, name: ${judge}, judge: local/${judge} }`,
    );
    const template = shown({ prompt: '{prompt}' }, '{baseline_model_response}', '{response}');
    const project = await open(
      {
        'better.metric.md': template,
        'llmbar.eval.yaml': `sampling_count: 2\nmetrics:\n${entries.join('\n')}\n`,
      },
      { reply },
    );
    const { stdout, stderr, status } = await project.command(
      ...['calibrate', 'llmbar.eval.yaml', '--human', 'human_choice', '--json'],
      ...['--dataset', conformancePath('calibration-pairwise.jsonl')],
    );
    assert.equal(status, 0, stderr);

    const { metrics } = JSON.parse(stdout);
    for (const judge of complete) {
      const { accuracy_percent, positional_agreement_percent } = published[judge];
      assert.equal(metrics[judge].n, 100);
      assertClose(metrics[judge].accuracy_per_order, accuracy_percent / 100, judge);
      assertClose(metrics[judge].position_consistency, positional_agreement_percent / 100, judge);
    }
    assertClose(metrics.gpt4_rules.accuracy, 0.93);
  });
});
