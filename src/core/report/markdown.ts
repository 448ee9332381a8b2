import { checkThresholds } from '../run/thresholds.js';
import { shorten } from '../short-text.js';
import type { StoredRun } from '../store/stored-run.js';
import { isResponse } from '../template/names.js';
import { runTitle, thresholdLine } from './format.js';
import { markdownText } from './markdown-text.js';
import { reportRows, type ReportRow } from './row-table.js';
import { runCosts, runFacts, summaryTable, type TextTable } from './run-overview.js';

// Small enough for a comment on a pull request.
const MOST_ROWS = 50;
const LONGEST_CELL = 160;

function table({ headings, rows }: TextTable): string {
  const line = (cells: string[]) => `| ${cells.map(markdownText).join(' | ')} |`;
  return [line(headings), `|${' --- |'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}

function rowTable(rows: ReportRow[], metrics: string[]): TextTable {
  const names = rows.flatMap(({ inputs }) => inputs.map(([name]) => name));
  const shown = names.find(isResponse) ?? names[0] ?? 'response';
  const cells = ({ number, inputs, outcomes }: ReportRow) => [
    String(number),
    inputs.find(([name]) => name === shown)?.[1] ?? '',
    ...outcomes.map(({ label, reasoning }) => (reasoning ? `${label}: ${reasoning}` : label)),
  ];
  return {
    headings: ['row', shown, ...metrics],
    rows: rows.map((row) => cells(row).map((text) => shorten(text, LONGEST_CELL))),
  };
}

export async function* write(runs: StoredRun[]): AsyncGenerator<string> {
  for (const run of runs) {
    const { manifest } = run;
    const { rows, note } = await reportRows(run, MOST_ROWS);
    const thresholds = checkThresholds(manifest).map(
      (result) =>
        `- ${result.verdict === 'met' ? '✓' : '✗'} ${markdownText(thresholdLine(result))}`,
    );
    const blocks = [
      `## ${markdownText(runTitle(manifest))}`,
      markdownText([...runFacts(manifest), ...runCosts(manifest)].join(' · ')),
      table(summaryTable(manifest)),
      thresholds.join('\n'),
      '### Rows',
      note,
      table(
        rowTable(
          rows,
          manifest.plan.metrics.map(({ name }) => name),
        ),
      ),
    ];
    yield `${blocks.filter(Boolean).join('\n\n')}\n\n`;
  }
}
