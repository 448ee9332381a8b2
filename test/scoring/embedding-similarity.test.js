import assert from 'node:assert/strict';
import { builtinMetrics } from '../../src/core/scoring/builtins.js';

const metric = builtinMetrics.get('embedding_similarity');
const options = metric.options.parse({ model: 'local/embedder' });
const VECTORS = { east: [2, 0], west: [-1, 0], northeast: [3, 4], nowhere: [0, 0], up: [0, 0, 1] };

const models = {
  async embed(model, text) {
    assert.equal(model, 'local/embedder');
    return text in VECTORS ? { value: VECTORS[text] } : { failure: 'The text is too long.' };
  },
  isEmbedded: (_model, text) => text === 'east',
};
const outcome = (response, reference) => metric.score({ response, reference }, options, models, {});

describe('embedding_similarity', () => {
  it('is the cosine to the nearest reference', async () => {
    assert.equal((await outcome('east', 'west')).score, -1);
    assert.equal((await outcome('east', ['west', 'northeast'])).score, 0.6);
  });

  it('leaves the row unscored when there is no cosine', async () => {
    assert.equal((await outcome('east', 'a novel')).reason, 'The text is too long.');
    for (const reference of ['nowhere', 'up', ' ', []]) {
      assert.equal((await outcome('east', reference)).status, 'unscored');
    }
  });

  it('gives a blank response 0', async () => {
    assert.equal((await outcome('', 'east')).score, 0);
  });

  it('lists only the texts that would be sent', () => {
    const uncached = (response, reference) =>
      metric.uncached({ response, reference }, options, models);
    assert.deepEqual(uncached('west', ['east', 'west', '']), ['west']);
    assert.deepEqual(uncached('', 'west'), []);
  });
});
