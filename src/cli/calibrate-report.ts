import type { Calibration } from '../core/calibration/calibrate.js';
import type { Comparison } from '../core/calibration/compare.js';
import { labelText, type Scheme } from '../core/calibration/label.js';
import {
  agreementFigures,
  agreementLine,
  biasFigures,
  comparisonFigures,
  comparisonFinding,
  findings,
  leftOutLine,
  tooFewLabels,
} from '../core/calibration/wording.js';
import { distinctProblems, type Problem } from '../core/problem.js';
import { counted } from '../core/report/format.js';
import { table } from '../core/report/terminal-text.js';
import type { CalibrateFlags } from './calibrate-command.js';
import { print, printJson, printNote, printProblems } from './terminal.js';

const MOST_WARNINGS = 20;

export interface Report {
  name: string;
  scheme: Scheme;
  column?: string;
  calibration: Calibration;
  comparison?: Comparison;
  problems: Problem[];
}

function reportJson({ calibration, comparison, column }: Report, against?: string) {
  const { n, figures, confusion, intervals, leftOut } = calibration;
  return {
    n,
    ...figures,
    confusion_matrix: confusion?.matrix ?? null,
    confusion_matrix_labels: confusion?.labels ?? null,
    intervals,
    too_few_labels: tooFewLabels(calibration) !== undefined,
    human_column: column ?? null,
    left_out: leftOut,
    ...(comparison && { comparison: { against, ...comparison } }),
  };
}

function comparisonText(comparison: Comparison, against: string): string[] {
  const rows = comparisonFigures(comparison).map((it) => {
    return [it.title, it.own, it.other, it.difference, it.interval];
  });
  const headings = ['Comparison', 'this', against, 'difference', '95% interval'];
  return [table(headings, rows).trim(), comparisonFinding(comparison, against).text];
}

function reportText({ name, scheme, calibration, comparison }: Report, against = ''): string {
  const figures = (heading: string, described: ReturnType<typeof biasFigures>) => {
    const rows = described.map(({ title, value, interval }) => [title, value, interval]);
    return table([heading, 'value', '95% interval'], rows).trim();
  };
  const { labels = [], matrix = [] } = calibration.confusion ?? {};
  const names = labels.map((label) => labelText(scheme, label));
  const counts = matrix.map((row, i) => [names[i]!, ...row.map(String)]);
  const notes = [tooFewLabels(calibration), ...findings(calibration)];
  return [
    [`${name}: ${agreementLine(calibration)}`, ...notes, leftOutLine(calibration.leftOut)]
      .filter(Boolean)
      .join('\n'),
    figures('Agreement', agreementFigures(calibration)),
    table(['label \\ judge', ...names], counts).trim(),
    figures('Bias', biasFigures(calibration)),
    ...(comparison ? comparisonText(comparison, against) : []),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function printReports(reports: Report[], { json, against }: CalibrateFlags): void {
  // Each metric reads the same labels file, and so meets the same broken lines.
  const problems = distinctProblems(reports.flatMap((report) => report.problems));
  printProblems(problems.slice(0, MOST_WARNINGS));
  const more = problems.length - MOST_WARNINGS;
  if (more > 0) printNote(`And ${counted(more, 'more warning')}.`);

  if (!json) return print(reports.map((report) => reportText(report, against)).join('\n\n\n'));
  const entries = reports.map((report) => [report.name, reportJson(report, against)] as const);
  printJson({ metrics: Object.fromEntries(entries) });
}
