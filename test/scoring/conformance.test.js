import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { porterStem } from '../../src/core/scoring/text/porter.js';
import { Moments } from '../../src/core/stats/moments.js';
import { assertClose } from '../support/close.js';
import {
  conformanceJson,
  conformancePath,
  conformanceRows,
  describeConformance,
} from '../support/conformance.js';
import { computedMetric } from '../support/scorers.js';

const metrics = {
  bleu: computedMetric('bleu', { tokenizer: '13a' }),
  bleu_no_effective_order: computedMetric('bleu', { tokenizer: '13a', use_effective_order: false }),
  bleu_zh: computedMetric('bleu', { tokenizer: 'zh' }),
  bleu_char: computedMetric('bleu', { tokenizer: 'char' }),
  bleu_default: computedMetric('bleu'),
  chrf: computedMetric('chrf'),
};
for (const name of ['rouge_1', 'rouge_2', 'rouge_l', 'rouge_l_sum']) {
  metrics[name] = computedMetric(name, { tokenizer: 'ascii' });
  metrics[`${name}_stem`] = computedMetric(name, { tokenizer: 'ascii', use_stemmer: true });
  metrics[`${name}_default`] = computedMetric(name);
}

const TEXT_FILES = [
  'edge-cases',
  'summaries',
  'translation-de-en',
  'translation-de-en.baseline',
  'translation-en-de',
  'translation-en-ja',
  'translation-en-ru',
  'translation-en-zh',
];

describeConformance('computed metrics', () => {
  for (const name of TEXT_FILES) {
    it(`gives every expected score and summary of ${name}`, () => {
      const [file, side] = name.split('.');
      const column = side ? 'baseline_model_response' : 'response';
      const pairs = conformanceRows(`${file}.jsonl`).map((row) => [row[column], row.reference]);
      const expected = conformanceRows(`expected/${name}.jsonl`);
      const summary = conformanceJson(`expected/${name}.summary.json`);
      assert.equal(pairs.length, summary.rows);

      const moments = {};
      expected.forEach(({ id, ...scores }, i) => {
        for (const [key, score] of Object.entries(scores)) {
          const actual = metrics[key].score(...pairs[i]);
          assertClose(actual, score, `${key} of ${id}`);
          (moments[key] ??= new Moments()).add(actual);
        }
      });
      for (const figure of ['mean', 'std']) {
        for (const [key, value] of Object.entries(summary[figure])) {
          assertClose(moments[key][figure], value, `${key}/${figure}`);
        }
      }
      for (const [key, value] of Object.entries(summary.corpus)) {
        assertClose(metrics[key].corpus(pairs).figures().corpus, value, `${key}/corpus`);
      }
      for (const [key, counts] of Object.entries(summary.corpus_bleu_counts)) {
        const sums = pairs
          .map((pair) => metrics[key].outcome(...pair).tally)
          .reduce((sum, tally) => sum.map((count, i) => count + tally[i]));
        assert.deepEqual(sums, [...counts.matches, ...counts.totals, counts.reference_length]);
      }
    });
  }

  it('stems as rouge-score does', () => {
    const lines = readFileSync(conformancePath('expected/stems.tsv'), 'utf8').trim().split('\n');
    const stems = lines.slice(1).map((line) => line.split('\t'));
    assert.ok(stems.length > 8000);
    assert.deepEqual(
      stems.filter(([word, stem]) => porterStem(word) !== stem),
      [],
    );
  });

  it('gives the BLEU that Vertex AI recorded', () => {
    const rows = conformanceRows('vertex-recorded.jsonl');
    assert.ok(rows.length > 0);
    for (const { id, response, reference, recorded_bleu: recorded } of rows) {
      assertClose(metrics.bleu_default.score(response, reference), recorded, id, recorded * 4e-6);
    }
  });

  it('scores real tool calls', () => {
    const rows = conformanceRows('tool-calls.jsonl');
    assert.equal(rows.length, 67);
    conformanceRows('expected/tool-calls.jsonl').forEach((expected, i) => {
      const scores = {
        tool_call_valid: expected.tool_call_valid,
        tool_name_match: expected.tool_name_match,
        tool_parameter_key_match: expected.matching_keys / expected.reference_keys,
        tool_parameter_kv_match: expected.matching_values / expected.reference_keys,
      };
      for (const [name, score] of Object.entries(scores)) {
        const actual = computedMetric(name).score(rows[i].response, rows[i].reference);
        assertClose(actual, score, `${name} of ${expected.id}`);
      }
    });
  });
});
