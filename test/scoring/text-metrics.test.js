import assert from 'node:assert/strict';
import { parseCell } from '../../src/core/dataset/cells.js';
import { porterStem } from '../../src/core/scoring/text/porter.js';
import { assertClose } from '../support/close.js';
import { computedMetric } from '../support/scorers.js';

const score = (name, response, reference, options) =>
  computedMetric(name, options).score(response, reference);

describe('exact_match', () => {
  it('is strict unless told to trim or to ignore case', () => {
    const scores = (options) =>
      ['Straße', ' Straße\n', 'STRASSE'].map((it) => score('exact_match', it, 'Straße', options));
    assert.deepEqual(scores({}), [1, 0, 0]);
    assert.deepEqual(scores({ trim: true }), [1, 1, 0]);
    assert.deepEqual(scores({ ignore_case: true }), [1, 0, 1]);
  });

  it('reads other cells as their JSON, with numbers as written', () => {
    assert.equal(score('exact_match', '7', 7), 1);
    assert.equal(score('exact_match', '1.50', parseCell('1.50')), 1);
    assert.equal(score('exact_match', '1.5', parseCell('1.50')), 0);
    assert.equal(score('exact_match', '{ "a": [1, 2] }', { a: [1, 2] }), 1);
    assert.equal(score('exact_match', { a: 1 }, { a: 2 }), 0);
  });
});

describe('bleu', () => {
  it("gives Vertex AI's recorded scores", () => {
    for (const [response, reference, recorded] of [
      ["I'm good", 'I am good', 0.189959],
      ['The cat lay on the mat.', 'The cat sat on the mat.', 0.488923],
      ['The capital of France is Paris.', 'Paris', 0.06567275],
    ]) {
      assertClose(score('bleu', response, reference), recorded, response, 1e-6);
    }
  });

  it('gives a short exact answer 1, unless effective order is off', () => {
    assert.equal(score('bleu', 'New York', 'New York'), 1);
    assert.equal(score('bleu', 'New York', 'New York', { use_effective_order: false }), 0);
  });

  it('sums counts over the corpus, and has no figure for no rows', () => {
    const pairs = [
      ['a b c d', 'a b c d'],
      ['a b c x', 'a b c d e'],
    ];
    const expected = Math.exp(1 - 9 / 8) * ((7 / 8) * (5 / 6) * (3 / 4) * (1 / 2)) ** 0.25;
    assertClose(computedMetric('bleu').corpus(pairs).figures().corpus, expected);
    assert.deepEqual(computedMetric('bleu').corpus([]).figures(), { corpus: null });
  });
});

describe('chrf', () => {
  it('weighs recall over precision, in code points, without spaces', () => {
    const recall = (2 / 3 + 1 / 2) / 2;
    assertClose(score('chrf', '😀 b', '😀bc'), (5 * recall) / (4 + recall));
  });
});

describe('rouge', () => {
  it('counts runs of each length', () => {
    for (let n = 1; n <= 9; n++) {
      const actual = score(`rouge_${n}`, 'a b c d e f g h i x', 'A b c d e f g h i y');
      assertClose(actual, (10 - n) / (11 - n), `rouge_${n}`);
    }
  });

  it('reads every script by default, and only a-z and 0-9 as rouge-score does', () => {
    for (const text of ['Кошка спит', '猫在睡觉', 'แมวหลับ']) {
      assert.equal(score('rouge_2', text, text), 1);
      assert.equal(score('rouge_2', text, text, { tokenizer: 'ascii' }), 0);
    }
    assert.equal(score('rouge_1', 'cafe\u0301', 'café'), 1);
  });

  it('splits summaries at line breaks, or on request at sentence ends', () => {
    const [first, second] = ['Dr. Lee left.', 'it was "late."'];
    assert.equal(score('rouge', `${first}\n${second}`, `${second}\n${first}`), 1);
    assert.equal(score('rouge', `${first} ${second}`, `${second} ${first}`), 0.5);
    const split = { split_summaries: true };
    assert.equal(score('rouge', `${first} ${second}`, `${second} ${first}`, split), 1);
    assert.equal(score('rouge', 'Dr. Lee', 'Lee Dr', split), 0.5);
  });

  it('stems as NLTK does, on request', () => {
    assert.equal(score('rouge_1', 'running', 'runs'), 0);
    assert.equal(score('rouge_1', 'running', 'runs', { use_stemmer: true }), 1);
    assert.equal(
      'dying ties enjoy was hopping hoping geology controlling'
        .split(' ')
        .map(porterStem)
        .join(' '),
      'die tie enjoy was hop hope geolog control',
    );
  });

  it('scores two cells of 50,000 words, and refuses a subsequence far past that', () => {
    const words = Array.from({ length: 50_000 }, (_, i) => `w${i}`);
    const edited = words.map((word, i) => (i % 4 ? word : 'x'));
    for (const name of ['rouge_1', 'rouge_l', 'rouge_l_sum']) {
      assert.equal(score(name, edited.join(' '), words.join(' ')), 0.75);
    }
    assert.equal(score('rouge_l_sum', edited.join('\n'), words.join('\n')), 0.75);
    const huge = 'a '.repeat(100_001);
    assert.match(computedMetric('rouge_l').outcome(huge, huge).reason, /too long/);
  }).timeout(60_000);
});

describe('token_f1', () => {
  it('ignores case, punctuation and articles', () => {
    assert.equal(score('token_f1', 'The U.S. “Navy”!', 'us navy'), 1);
    assertClose(score('token_f1', 'in Paris', 'Paris'), 2 / 3);
    assertClose(score('token_f1', 'the cat', 'cat', { ignore_articles: false }), 2 / 3);
    assertClose(score('token_f1', '北京市。', '北京'), 0.8);
  });

  it('tells apart answers that have no other words', () => {
    assert.equal(score('token_f1', 'a.', 'A'), 1);
    assert.equal(score('token_f1', '', 'A'), 0);
    assert.equal(score('token_f1', '+', '-'), 0);
    assert.equal(score('token_f1', '', ''), 1);
  });
});

describe('a word of five million letters', () => {
  for (const name of ['bleu', 'rouge_1', 'token_f1']) {
    it(`is scored by ${name}`, () => assert.equal(score(name, 'я'.repeat(5e6), 'cat'), 0));
  }
});

describe('a list of references', () => {
  for (const name of ['exact_match', 'bleu', 'chrf', 'rouge_l', 'token_f1', 'classification']) {
    it(`accepts any of them in ${name}, and leaves an empty list unscored`, () => {
      assertClose(score(name, 'Paris', ['City of Light', 'Paris']), 1);
      assert.equal(computedMetric(name).outcome('Paris', []).status, 'unscored');
    });
  }

  it('pools them in bleu, with the shorter of two equally near lengths', () => {
    const { tally } = computedMetric('bleu').outcome('a a b c', ['a b x', 'x a x b c']);
    assert.deepEqual(tally, [3, 2, 0, 0, 4, 3, 2, 1, 3]);
  });

  it('is one answer when the response is a list too, or when it is text', () => {
    assert.equal(score('exact_match', '["a", "b"]', ['a', 'b']), 1);
    assert.equal(score('exact_match', ['a'], ['a', 'b']), 0);
    assert.equal(score('exact_match', 'a', '["a", "b"]'), 0);
  });
});

describe('classification', () => {
  const metric = computedMetric('classification');

  it('takes a composed and a decomposed accent for one label', () => {
    const corpus = metric.corpus([['ne\u0301gatif', 'N\u00e9gatif']]);
    assert.deepEqual([corpus.figures().accuracy, corpus.confusion().labels], [1, ['n\u00e9gatif']]);
  });

  it('gives accuracy, F1 and a matrix whose rows are the reference', () => {
    const corpus = metric.corpus([
      [' Spam\n', 'spam'],
      ['spam', 'spam'],
      ['ham', 'spam'],
      ['__proto__', 'ham'],
    ]);
    const { accuracy, f1_macro, f1_weighted } = corpus.figures();
    assertClose([accuracy, f1_macro, f1_weighted], [0.5, 0.8 / 3, 0.6]);
    const { labels, matrix } = corpus.confusion();
    assert.deepEqual(labels, ['__proto__', 'ham', 'spam']);
    assert.deepEqual(matrix.map(String), ['0,0,0', '1,0,0', '0,1,2']);
  });

  it('takes 1 and 1.0 for one label, and tells long labels apart', () => {
    assert.equal(metric.score('1.0', 1), 1);
    const [expected, predicted] = metric.outcome('x'.repeat(999), 'x'.repeat(998)).tally;
    assert.ok(expected !== predicted && expected.length < 80);
  });

  it('drops the matrix, then F1, as the labels turn out to be free text', () => {
    const distinct = (length) => metric.corpus(Array.from({ length }, (_, i) => [i, i]));
    assert.equal(distinct(51).confusion(), undefined);
    assert.equal(distinct(51).figures().f1_macro, 1);
    assert.deepEqual(distinct(50_001).figures(), {
      accuracy: 1,
      f1_macro: null,
      f1_weighted: null,
    });
  });
});
