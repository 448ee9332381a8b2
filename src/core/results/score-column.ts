import type { Slice } from '../report/charts/slice.js';
import { binOf, canFail, distanceOf, goodness, gradeOf, passes } from '../run/grading.js';
import type { Outcome } from '../run/outcome.js';
import type { Metric } from '../run/plan.js';

export const FLAGS = { scored: 1, unscored: 2, failed: 4, unsure: 8 };

/** One metric's outcomes over a run's rows: enough to sort, filter and compare them, and no text. */
export class ScoreColumn {
  /** Zero for a row that the run has not reached. */
  readonly flags: Uint8Array;
  /** The score; the distance from the best where that is a value; 0, ½ or 1 for a pair. */
  readonly values: Float64Array;
  /** What the histogram counts. */
  readonly grades: Float64Array;
  private classes?: Uint32Array;
  private readonly classIds = new Map<string, number>();
  private readonly canFail: boolean;

  constructor(
    readonly metric: Metric,
    private readonly rowCount: number,
  ) {
    this.flags = new Uint8Array(rowCount);
    this.values = new Float64Array(rowCount);
    this.grades = new Float64Array(rowCount);
    this.canFail = canFail(metric);
  }

  set(position: number, outcome: Outcome): void {
    const { metric } = this;
    if (outcome.status === 'unscored') {
      this.flags[position] = FLAGS.unscored;
      return;
    }
    if (outcome.status === 'chosen') {
      this.values[position] = goodness(metric, outcome) as number;
    } else {
      const { best } = metric;
      this.values[position] = typeof best === 'number' ? distanceOf(best, outcome) : outcome.score;
      this.grades[position] = gradeOf(metric, outcome);
      if (typeof outcome.tally?.[0] === 'string') this.setClasses(position, outcome.tally);
    }
    this.flags[position] =
      FLAGS.scored | (this.fails(outcome) ? FLAGS.failed : 0) | (outcome.unsure ? FLAGS.unsure : 0);
  }

  isScored(position: number): boolean {
    return ((this.flags[position] ?? 0) & FLAGS.scored) !== 0;
  }

  /** A test for the scored rows behind one mark of a chart. */
  within(slice: Slice): (position: number) => boolean {
    if (slice.kind === 'choice') {
      const value = goodness(this.metric, { status: 'chosen', choice: slice.choice });
      return (position) => this.values[position] === value;
    }
    if (slice.kind === 'confusion') {
      const id = this.classIds.get(JSON.stringify([slice.reference, slice.predicted])) ?? -1;
      return (position) => this.classes?.[position] === id;
    }
    // Between a bin either side, so that a score on an edge goes where the histogram counted it.
    const edges = [-Infinity, slice.from, ...(slice.closed ? [] : [slice.to])];
    const bins = edges.map((from) => ({ from, to: from, count: 0 }));
    return (position) => {
      const grade = this.grades[position] as number;
      return binOf(bins, grade) === 1 && (grade <= slice.to || slice.from < slice.to);
    };
  }

  private fails(outcome: Outcome): boolean {
    const { metric } = this;
    if (metric.pass) return passes(metric, outcome) === false;
    if (!this.canFail) return false;
    const rated: Outcome =
      outcome.status === 'scored' ? { status: 'scored', score: gradeOf(metric, outcome) } : outcome;
    return goodness(metric, rated) === 0;
  }

  private setClasses(position: number, labels: unknown[]): void {
    const key = JSON.stringify(labels);
    if (!this.classIds.has(key)) this.classIds.set(key, this.classIds.size);
    (this.classes ??= new Uint32Array(this.rowCount))[position] = this.classIds.get(key) as number;
  }
}
