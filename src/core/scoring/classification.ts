import { createHash } from 'node:crypto';
import { ConfusionCounts } from '../stats/confusion.js';
import { comparable, matchOptions } from './exact-match.js';
import { localMetric, textScorer, ZERO_OR_ONE } from './metric.js';
import type { Corpus } from './types.js';

// These bound the memory that free text takes when it is given as labels.
const MAX_LABELS = 50_000;
const MAX_LABEL_LENGTH = 80;

/** A long label keeps its start for people to read, and a hash to tell it from others. */
function shortened(label: string): string {
  if (label.length <= MAX_LABEL_LENGTH) return label;
  const hash = createHash('sha256').update(label).digest('hex').slice(0, 12);
  return `${Array.from(label.slice(0, 80)).slice(0, 40).join('')}… ${hash}`;
}

/** A column of class numbers that passed through a data frame often comes back as `1.0`. */
const withoutZeroFraction = (label: string) => label.replace(/^(-?\d+)\.0+$/, '$1');

function corpus(): Corpus {
  const counts = new ConfusionCounts<string>();
  let rows = 0;
  let correct = 0;
  return {
    add(tally) {
      const [expected, predicted] = tally as [string, string];
      rows++;
      if (expected === predicted) correct++;
      if (counts.labelCount <= MAX_LABELS) counts.add(expected, predicted);
    },
    figures() {
      const isWhole = counts.labelCount <= MAX_LABELS;
      return {
        accuracy: rows ? correct / rows : null,
        f1_macro: isWhole ? counts.macroF1() : null,
        f1_weighted: isWhole ? counts.weightedF1() : null,
      };
    },
    confusion: () => counts.matrix(),
  };
}

export const classification = localMetric({
  name: 'classification',
  description: 'Predicted labels against reference labels: accuracy, F1 and a confusion matrix.',
  scale: ZERO_OR_ONE,
  options: matchOptions(true),
  scorer: (options) =>
    textScorer((texts) => {
      const labels = texts.map((text) =>
        withoutZeroFraction(comparable(text, options).normalize()),
      );
      const predicted = labels[0]!;
      const isCorrect = labels.includes(predicted, 1);
      const tally = [isCorrect ? predicted : labels[1]!, predicted].map(shortened);
      return { status: 'scored', score: Number(isCorrect), tally };
    }),
  corpus,
});
