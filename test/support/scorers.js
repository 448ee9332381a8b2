import { builtinMetrics } from '../../src/core/scoring/builtins.js';

/** A computed metric with its options checked and filled in, as a run would have it. */
export function computedMetric(name, chosen = {}) {
  const metric = builtinMetrics.get(name);
  const options = metric.options.parse(chosen);
  const scorer = metric.scorer(options);
  const [first, second] = metric.inputs(options);
  const outcome = (response, reference) => scorer({ [first]: response, [second]: reference });
  return {
    outcome,
    score: (response, reference) => outcome(response, reference).score,
    corpus(pairs) {
      const corpus = metric.corpus(options);
      for (const pair of pairs) corpus.add(outcome(...pair).tally);
      return corpus;
    },
  };
}
