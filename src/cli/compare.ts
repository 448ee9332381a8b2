import { outcomeLabel, runTitle } from '../core/report/format.js';
import type { Change } from '../core/results/changes.js';
import { compareRuns, type Comparison, type MetricComparison } from '../core/results/compare.js';
import { describeComparison, matchingLine } from '../core/results/conclusion.js';
import { movedRows } from '../core/results/moved-rows.js';
import { RunSet } from '../core/results/run-set.js';
import type { TableRow } from '../core/results/types.js';
import type { Store } from '../core/store/store.js';
import { table } from '../core/report/terminal-text.js';
import { print, printJson, printNote } from './terminal.js';

const MOVED_ROWS = 3;
const ABOUT_LENGTH = 60;

const metricJson = (compared: MetricComparison) => ({
  delta: compared.delta,
  ci95_low: compared.interval?.[0] ?? null,
  ci95_high: compared.interval?.[1] ?? null,
  p_value: compared.pValue,
  p_value_holm: compared.adjustedPValue,
  better: compared.better,
  worse: compared.worse,
  same: compared.same,
  scored_in_one_run: compared.oneSided,
  test: compared.test,
  conclusion: compared.conclusion,
  a: compared.before,
  b: compared.after,
  better_share_ci95: compared.betterShareInterval,
});

const comparisonJson = ({ metrics, matching, cautions }: Comparison) => ({
  metrics: Object.fromEntries(metrics.map((each) => [each.metric.name, metricJson(each)])),
  matched: matching.matched,
  unmatched_a: matching.unmatched[0],
  unmatched_b: matching.unmatched[1],
  cautions,
});

async function metricText(set: RunSet, compared: MetricComparison): Promise<string> {
  const { name } = compared.metric;
  const { measure, before, after, delta, interval, ...words } = describeComparison(compared);
  const labelIn = ({ lanes }: TableRow, run: number) => {
    const { metrics } = set.runs[run]!.manifest.plan;
    const index = metrics.findIndex((metric) => metric.name === name);
    return outcomeLabel(metrics[index]!, lanes[run]!.outcomes![index]!);
  };
  const { worse, better } = await movedRows(set, [0, 1], name, MOVED_ROWS);
  const moved = [...worse, ...better].map((row) => [
    `row ${row.number}`,
    labelIn(row, 0),
    labelIn(row, 1),
    (row.texts[0] ?? '').slice(0, ABOUT_LENGTH),
  ]);
  const lines = [
    `${before} to ${after} (${measure}): ${delta}${interval && `, 95% CI ${interval}`}`,
    [words.test, words.rows, ...words.details].filter(Boolean).join(' · '),
    ...(moved.length > 0 ? table(['moved most', 'A', 'B', ''], moved).split('\n') : []),
  ];
  return [`${name}: ${words.conclusion}`, ...lines].join('\n  ');
}

function changeText({ subject, settings, lines }: Change): string {
  const changed = settings.map(
    ({ key, before = '(not set)', after = '(not set)' }) => `${key}: ${before} -> ${after}`,
  );
  return [`Changed in ${subject}:`, ...changed, ...lines].join('\n  ');
}

export async function compare(store: Store, references: string[], json = false): Promise<void> {
  const set = await RunSet.open(store, references);
  const comparison = await compareRuns(set, [0, 1]);
  for (const caution of comparison.cautions) printNote(`warning: ${caution}`);
  if (json) return printJson(comparisonJson(comparison));
  const sides = set.runs.map(
    ({ manifest }, i) => `${'AB'[i]}: ${runTitle(manifest)} (${manifest.id})`,
  );
  const sections = [
    [...sides, `B against A on ${matchingLine(comparison.matching)}`].join('\n'),
    ...(await Promise.all(comparison.metrics.map((each) => metricText(set, each)))),
    ...comparison.changes.map(changeText),
  ];
  print(sections.join('\n\n'));
}
