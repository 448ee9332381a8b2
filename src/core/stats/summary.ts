import { distanceOf, gradeOf, isBinary, passes } from '../run/grading.js';
import type { Choice, Chosen, Outcome, Scored } from '../run/outcome.js';
import { isJudged, type Metric } from '../run/plan.js';
import { builtinMetrics } from '../scoring/builtins.js';
import type { Corpus } from '../scoring/types.js';
import { summaryMetrics } from './figures.js';
import { Histogram } from './histogram.js';
import { meanInterval, wilsonInterval } from './intervals.js';
import { Moments } from './moments.js';
import type { Bin, MetricSummary } from './types.js';

type Figures = MetricSummary['figures'];

const share = (part: number, whole: number) => (whole > 0 ? part / whole : null);

const intervalFigures = (interval: readonly (number | null)[] | undefined): Figures => ({
  ci95_low: interval?.[0] ?? null,
  ci95_high: interval?.[1] ?? null,
});

/** Summarises one metric's outcomes as they arrive, in any order. Only scored rows count. */
export class Summariser {
  private scored = 0;
  private unscored = 0;
  private incomplete = 0;
  private passed = 0;
  private readonly scores = new Moments();
  private readonly distances = new Moments();
  private readonly histogram: Histogram;
  private readonly corpus?: Corpus;
  private readonly choices: Record<Choice, number> = { CANDIDATE: 0, BASELINE: 0, TIE: 0 };
  private flipped = 0;
  private consistent = 0;

  constructor(private readonly metric: Metric) {
    this.histogram = new Histogram(metric.scale);
    if (metric.kind === 'computed') {
      this.corpus = builtinMetrics.get(metric.metric)?.corpus?.(metric.options);
    }
  }

  add(outcome: Outcome): void {
    if (outcome.status === 'unscored') {
      this.unscored++;
      return;
    }
    this.scored++;
    if (outcome.incomplete) this.incomplete++;
    if (outcome.status === 'scored') this.addScore(outcome);
    else this.addChoice(outcome);
  }

  summary(): MetricSummary {
    const { metric, scored, unscored, incomplete } = this;
    const histogram = metric.kind === 'pairwise' ? [] : this.histogram.bins();
    const figures =
      metric.kind === 'pairwise' ? this.choiceFigures() : this.scoreFigures(histogram);
    return {
      name: metric.name,
      figures: { ...figures, scored, unscored, ...(isJudged(metric) && { incomplete }) },
      histogram,
      confusion: this.corpus?.confusion?.(),
    };
  }

  private addScore(outcome: Scored): void {
    const { metric } = this;
    this.scores.add(outcome.score);
    this.histogram.add(gradeOf(metric, outcome));
    if (passes(metric, outcome)) this.passed++;
    if (typeof metric.best === 'number') this.distances.add(distanceOf(metric.best, outcome));
    if (outcome.tally) this.corpus?.add(outcome.tally);
  }

  private addChoice({ choice, orders }: Chosen): void {
    this.choices[choice]++;
    if (!orders) return;
    this.flipped++;
    if (orders.original === orders.swapped) this.consistent++;
  }

  private scoreFigures(histogram: Bin[]): Figures {
    const { metric, scored } = this;
    const { mean, std } = this.scores;
    // Code that gives only 0 and 1 is a test; a judge may just not have used its other grades.
    const isProportion = metric.scale
      ? isBinary(metric.scale)
      : metric.kind === 'code' &&
        histogram.every(({ from, to }) => from === to && (from === 0 || from === 1));
    let interval;
    if (mean !== null && isProportion) interval = wilsonInterval(mean * scored, scored);
    else if (mean !== null && std !== null) interval = meanInterval(mean, std, scored);
    return {
      mean,
      std,
      ...intervalFigures(interval),
      ...(typeof metric.best === 'number' && { mean_distance: this.distances.mean }),
      ...(metric.pass && { pass_rate: share(this.passed, scored) }),
      ...this.corpus?.figures(),
    };
  }

  private choiceFigures(): Figures {
    const { choices, scored } = this;
    return {
      candidate_model_win_rate: share(choices.CANDIDATE, scored),
      baseline_model_win_rate: share(choices.BASELINE, scored),
      tie_rate: share(choices.TIE, scored),
      ...intervalFigures(scored > 0 ? wilsonInterval(choices.CANDIDATE, scored) : undefined),
      position_consistency: share(this.consistent, this.flipped),
    };
  }
}

/** The full keys, such as `fluency/mean`, that a run of this metric reports. */
export function summaryKeys(metric: Metric): string[] {
  return Object.keys(summaryMetrics([new Summariser(metric).summary()]));
}
