export const fMeasure = (matches: number, predicted: number, expected: number): number =>
  matches && (2 * matches) / (predicted + expected);

/** A matrix grows with the square of the labels, so past this many only the figures are kept. */
const MAX_MATRIX_LABELS = 50;

interface Class {
  expected: number;
  predicted: number;
  correct: number;
  /** How often each class was predicted for this one. */
  row: Map<Class, number> | undefined;
}

/** Expected labels against predicted ones, with the figures that scikit-learn gives for them. */
export class ConfusionCounts<Label> {
  count = 0;
  private readonly classes = new Map<Label, Class>();

  get labelCount(): number {
    return this.classes.size;
  }

  add(expectedLabel: Label, predictedLabel: Label, times = 1): void {
    const expected = this.classOf(expectedLabel);
    const predicted = this.classOf(predictedLabel);
    this.count += times;
    expected.expected += times;
    predicted.predicted += times;
    if (expected === predicted) expected.correct += times;
    if (this.labelCount <= MAX_MATRIX_LABELS) {
      expected.row ??= new Map();
      expected.row.set(predicted, (expected.row.get(predicted) ?? 0) + times);
    }
  }

  accuracy(): number | null {
    return this.count ? this.sum(({ correct }) => correct) / this.count : null;
  }

  /** The mean recall of the labels that were expected. */
  balancedAccuracy(): number | null {
    const recalls = this.sum(({ correct, expected }) => correct && correct / expected);
    return this.count ? recalls / this.sum(({ expected }) => Math.sign(expected)) : null;
  }

  /** Over the labels of both sides. */
  macroF1(): number | null {
    return this.count ? this.sum(f1) / this.labelCount : null;
  }

  weightedF1(): number | null {
    return this.count ? this.sum((counts) => f1(counts) * counts.expected) / this.count : null;
  }

  /** Cohen's kappa. There is none when both sides only ever give one and the same label. */
  kappa(): number | null {
    if (this.labelCount < 2) return null;
    const chance = this.sum(({ expected, predicted }) => expected * predicted) / this.count ** 2;
    return (this.accuracy()! - chance) / (1 - chance);
  }

  /** Rows are the expected labels. */
  matrix(
    compare?: (a: Label, b: Label) => number,
  ): { labels: Label[]; matrix: number[][] } | undefined {
    if (this.labelCount > MAX_MATRIX_LABELS) return undefined;
    const labels = [...this.classes.keys()].sort(compare);
    const classes = labels.map((label) => this.classOf(label));
    return { labels, matrix: classes.map(({ row }) => classes.map((to) => row?.get(to) ?? 0)) };
  }

  private classOf(label: Label): Class {
    let found = this.classes.get(label);
    if (!found) {
      found = { expected: 0, predicted: 0, correct: 0, row: undefined };
      this.classes.set(label, found);
    }
    return found;
  }

  private sum(term: (counts: Class) => number): number {
    let sum = 0;
    for (const counts of this.classes.values()) sum += term(counts);
    return sum;
  }
}

const f1 = ({ correct, predicted, expected }: Class) => fMeasure(correct, predicted, expected);
