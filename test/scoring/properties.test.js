import fc from 'fast-check';
import assert from 'node:assert/strict';
import { builtinMetrics } from '../../src/core/scoring/builtins.js';
import { ngramMatches } from '../../src/core/scoring/text/ngrams.js';
import { bleuTokenizers } from '../../src/core/scoring/text/tokenizers.js';
import { assertClose } from '../support/close.js';
import { computedMetric } from '../support/scorers.js';

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 300 });

const listOf = (item, maxLength) => fc.array(item, { maxLength, size: 'max' });
const textOf = (units) => listOf(fc.constantFrom(...units), 30).map((list) => list.join(''));
const anyText = fc.oneof(fc.string({ unit: 'binary' }), textOf('ab1.,- \n猫é'));
const tokens = (maxLength) => listOf(fc.nat(4), maxLength);

function countsOf(list, order = 1) {
  const counts = new Map();
  for (let i = 0; i + order <= list.length; i++) {
    const gram = list.slice(i, i + order).join();
    counts.set(gram, (counts.get(gram) ?? 0) + 1);
  }
  return counts;
}

function clipped(response, references, order) {
  const limits = references.map((reference) => countsOf(reference, order));
  return [...countsOf(response, order)]
    .map(([gram, count]) => Math.min(count, Math.max(...limits.map((it) => it.get(gram) ?? 0))))
    .reduce((a, b) => a + b, 0);
}

/** The reference's positions in the subsequence, from the whole table, with rouge-score's ties. */
function commonPositions(response, reference) {
  const table = Array.from({ length: reference.length + 1 }, () =>
    Array(response.length + 1).fill(0),
  );
  reference.forEach((a, i) =>
    response.forEach((b, j) => {
      table[i + 1][j + 1] = a === b ? table[i][j] + 1 : Math.max(table[i][j + 1], table[i + 1][j]);
    }),
  );
  const positions = [];
  for (let [i, j] = [reference.length, response.length]; i > 0 && j > 0;) {
    if (reference[i - 1] === response[j - 1]) {
      positions.push(--i);
      j--;
    } else if (table[i][j - 1] > table[i - 1][j]) j--;
    else i--;
  }
  return positions;
}

const f1 = (matches, a, b) => matches && (2 * matches) / (a.length + b.length);

describe('properties of the computed metrics', () => {
  it('gives any two cells a score on the scale, or a reason', () => {
    const metrics = [...builtinMetrics.values()]
      .filter(({ kind }) => kind === 'local')
      .map(({ name }) => computedMetric(name, name.endsWith('use') ? { tool_name: 'a' } : {}));
    const key = fc.constantFrom('name', 'arguments', 'tool_calls', 'content', 'parts', 'choices');
    const { json } = fc.letrec((tie) => ({
      json: fc.oneof(
        { maxDepth: 3 },
        fc.jsonValue({ maxDepth: 1 }),
        listOf(tie('json'), 2),
        fc.dictionary(key, tie('json'), { maxKeys: 3 }),
      ),
    }));
    const cell = fc.oneof(anyText, json, json.map(JSON.stringify)).filter((it) => it !== null);
    check(cell, cell, (response, reference) => {
      for (const metric of metrics) {
        const { score, reason } = metric.outcome(response, reference);
        assert.ok(reason ?? (score >= 0 && score <= 1));
      }
    });
  });

  it('gives a text 1 against itself', () => {
    const names = ['exact_match', 'bleu', 'chrf', 'rouge_2', 'rouge_l', 'rouge_l_sum', 'token_f1'];
    check(anyText, (rest) => {
      const text = `two words ${rest}`;
      for (const name of names) assertClose(computedMetric(name).score(text, text), 1, name);
    });
  });

  it('has symmetric ROUGE, with rouge_l at most rouge_1', () => {
    check(anyText, anyText, (a, b) => {
      const [one, , longest] = ['rouge_1', 'rouge_2', 'rouge_l'].map((name) => {
        const { score } = computedMetric(name);
        assert.equal(score(a, b), score(b, a));
        return score(a, b);
      });
      assert.ok(longest <= one);
    });
  });

  it('counts the n-grams that plain counting does', () => {
    const references = fc.array(tokens(70), { minLength: 1, maxLength: 3 });
    check(tokens(70), references, (response, others) => {
      const expected = [1, 2, 3, 4, 5].map((order) => clipped(response, others, order));
      assert.deepEqual(ngramMatches(response, others, 5), expected);
    });
  });

  it('finds the subsequences that the whole table does', () => {
    const lines = listOf(fc.oneof(tokens(6), listOf(fc.nat(25), 150)), 4);
    check(lines, lines, (response, reference) => {
      const texts = [response, reference].map((it) => it.map((line) => line.join(' ')).join('\n'));
      const [a, b] = [response.flat(), reference.flat()];
      assert.equal(
        computedMetric('rouge_l').score(...texts),
        f1(commonPositions(a, b).length, a, b),
      );
      const union = reference.flatMap((line) =>
        [...new Set(response.flatMap((it) => commonPositions(it, line)))].map((i) => line[i]),
      );
      assert.equal(computedMetric('rouge_l_sum').score(...texts), f1(clipped(union, [a], 1), a, b));
    });
  });

  it('splits words as the rewriting passes of the mteval tokenizers do', () => {
    const passes = (text, digit, stop) =>
      text
        .replace(new RegExp(`([^${digit}])(${stop})`, 'gv'), '$1 $2 ')
        .replace(new RegExp(`(${stop})([^${digit}])`, 'gv'), ' $1 $2');
    const split = (text) => text.split(' ').filter(Boolean);
    const ascii = (text) => split(passes(text, '\\d', '[.,]').replace(/(?<=\d)-/g, ' - '));
    const texts = listOf(fc.oneof(textOf('a1.,'), textOf('a11..,-$ \\“٣猫๓\u0e31\u0332😀')), 20);
    check(texts, (list) => {
      for (const text of list) {
        const unspaced = text.normalize().replace(/[猫\p{sc=Thai}]\p{M}*/gu, ' $& ');
        const vertex = passes(unspaced.trimEnd(), '\\p{Nd}', '[\\p{P}--\\\\]');
        assert.deepEqual(bleuTokenizers.default(text), split(vertex.replace(/\p{S}/gu, ' $& ')));
        assert.deepEqual(bleuTokenizers['13a'](text), ascii(` ${text.replace(/[$\\]/g, ' $& ')} `));
        assert.deepEqual(bleuTokenizers.zh(text), ascii(text.trim().replace(/[$\\猫“]/g, ' $& ')));
      }
    });
  });
});
