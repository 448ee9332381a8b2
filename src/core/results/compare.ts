// The distributions are slow to load, so this file is imported on first use.
import { counted, formatCount } from '../report/format.js';
import { boundsOf } from '../run/grading.js';
import type { Metric } from '../run/plan.js';
import { wilsonInterval, type Interval } from '../stats/intervals.js';
import { holm, pairedT, signTest } from '../stats/paired.js';
import type { RunManifest } from '../store/manifest.js';
import { changesBetween, type Change } from './changes.js';
import type { Matching } from './matching.js';
import { pairScores, type Sides, type Test } from './paired-scores.js';
import type { RunSet } from './run-set.js';
import { conclude, type Conclusion } from './conclusion.js';

export interface MetricComparison {
  /** As B defines it. */
  metric: Metric;
  test: Test;
  /** Rows that both runs scored. Every figure is over these. */
  pairs: number;
  /** Rows that only one of them scored. */
  oneSided: number;
  before: number | null;
  after: number | null;
  /** B less A, whichever direction is better. */
  delta: number | null;
  interval: Interval | null;
  pValue: number | null;
  /** After Holm's correction across the metrics. */
  adjustedPValue: number | null;
  better: number;
  worse: number;
  same: number;
  /** For the sign test: Wilson's interval for B's share of the rows that moved. */
  betterShareInterval?: Interval;
  conclusion: Conclusion;
}

export interface Comparison {
  matching: { by: Matching['by']; matched: number; unmatched: [a: number, b: number] };
  metrics: MetricComparison[];
  changes: Change[];
  /** What a reader should know before trusting the figures. */
  cautions: string[];
}

/** Scores on different scales, or that point different ways, have no difference to speak of. */
function comparable(a: Metric, b: Metric): boolean {
  const sameBounds = !a.scale || !b.scale || boundsOf(a.scale).join() === boundsOf(b.scale).join();
  return sameBounds && a.best === b.best && (a.kind === 'pairwise') === (b.kind === 'pairwise');
}

function compareMetrics(set: RunSet, sides: Sides, names: string[]): MetricComparison[] {
  const tested = names.map((name) => {
    const scores = pairScores(set, sides, name);
    const { test, differences, moves } = scores;
    const better = moves.filter(({ gain }) => gain > 0).length;
    const worse = moves.length - better;
    const student = pairedT(differences);
    const counting = test !== 'paired t' && differences.count > 0;
    const pValue = counting ? signTest(better, worse) : student.pValue;
    return { ...scores, ...student, better, worse, pValue, counting };
  });
  const adjusted = holm(tested.map(({ pValue }) => pValue));
  return tested.map((each, index) => {
    const { metric, test, delta, interval, pValue, better, worse, oneSided, counting } = each;
    const adjustedPValue = adjusted[index] ?? null;
    const lead = Math.sign(each.direction * (delta ?? 0));
    // Many small gains and a few large losses can give the counts and the mean opposite signs.
    const agreed = !counting || lead === Math.sign(better - worse);
    const moved = better + worse;
    return {
      ...{ metric, test, delta, pValue, adjustedPValue, better, worse, oneSided },
      interval:
        counting && interval ? [Math.max(-1, interval[0]), Math.min(1, interval[1])] : interval,
      pairs: each.differences.count,
      before: each.before.mean,
      after: each.after.mean,
      same: each.differences.count - moved,
      ...(test === 'sign' && moved > 0 && { betterShareInterval: wilsonInterval(better, moved) }),
      conclusion: conclude(adjustedPValue, agreed ? lead : 0, each.reversible),
    };
  });
}

function changeCaution({ subject, settings, lines }: Change): string {
  const judge = settings.find(({ key }) => key === 'judge');
  const others = settings.filter((it) => it !== judge).map(({ key }) => key);
  const parts = [
    ...(judge ? [`judge (${judge.before ?? 'none'}, then ${judge.after ?? 'none'})`] : []),
    ...(lines.length > 0 ? ['text'] : []),
    ...others,
  ];
  return `The runs differ in the ${parts.join(', ')} of ${subject}, so they were not measured alike.`;
}

/** `labels` name the runs of the set in the cautions. */
export async function compareRuns(
  set: RunSet,
  sides: Sides,
  labels = ['A', 'B'],
): Promise<Comparison> {
  await set.readScores();
  const [nameA, nameB] = sides.map((run) => labels[run]);
  const [a, b] = sides.map((run) => set.runs[run]!.manifest) as [RunManifest, RunManifest];
  const { by, matched, changed } = set.matchings[Math.max(...sides)] as Matching;
  const unmatched: [number, number] = [a.rowCount - matched, b.rowCount - matched];
  const changes = changesBetween(a, b);
  const cautions = changes.filter(({ measuring }) => measuring).map(changeCaution);
  if (unmatched[0] + unmatched[1] > 0) {
    const counts = `${counted(unmatched[0], 'row')} of ${nameA} and ${formatCount(unmatched[1])} of ${nameB}`;
    cautions.push(`Left out: ${counts} that have no match in the other run.`);
  }
  if (changed) {
    cautions.push(
      `The inputs differ between the runs in ${counted(changed, 'row')} matched by id.`,
    );
  }

  const names = [...new Set([b, a].flatMap(({ plan }) => plan.metrics.map(({ name }) => name)))];
  const shared = names.filter((name) => {
    const [inA, inB] = sides.map((run) => set.runs[run]!.column(name)?.metric);
    if (inA && inB && comparable(inA, inB)) return true;
    const why =
      inA && inB ? 'its scale or direction changed' : `only ${inA ? nameA : nameB} has it`;
    cautions.push(`${name} is not compared: ${why}.`);
    return false;
  });
  const metrics = compareMetrics(set, sides, shared);
  return { matching: { by, matched, unmatched }, metrics, changes, cautions };
}

/** What each pairwise metric of one run says of its candidate against the baseline. */
export function againstBaseline({ plan, summaries, rowCount }: RunManifest) {
  const tested = summaries.flatMap(({ name, figures }, index) => {
    const { scored, candidate_model_win_rate: won, baseline_model_win_rate: lost } = figures;
    if (plan.metrics[index]?.kind !== 'pairwise' || !scored) return [];
    const [wins, losses] = [Math.round(won! * scored), Math.round(lost! * scored)];
    const reversible = Math.abs(wins - losses) <= rowCount - scored;
    return { name, pValue: signTest(wins, losses), lead: wins - losses, reversible };
  });
  const adjusted = holm(tested.map(({ pValue }) => pValue)) as number[];
  return tested.map(({ name, lead, reversible }, index) => ({
    metric: name,
    pValue: adjusted[index]!,
    conclusion: conclude(adjusted[index]!, lead, reversible),
  }));
}
