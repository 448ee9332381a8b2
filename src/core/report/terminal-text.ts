// Plain text for a terminal: the command's, or the editor's test output.
import { checkThresholds } from '../run/thresholds.js';
import { oneLine } from '../short-text.js';
import type { RunManifest } from '../store/manifest.js';
import { runTitle, thresholdLine } from './format.js';
import { runCosts, runFacts, summaryTable } from './run-overview.js';

/** Control characters in a user's text are shown as symbols, so they cannot drive the terminal. */
export function inert(text: string): string {
  return text.replace(/\r\n|[^\P{Cc}\n\t]/gu, (control) => {
    if (control === '\r\n') return '\n';
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });
}

/** Aligned columns under a heading row. A column that is empty throughout is left out. */
export function table(headings: string[], rows: string[][]): string {
  const shown = [...headings.keys()].filter((i) => rows.some((row) => row[i]));
  const lines = [headings, ...rows].map((row) => shown.map((i) => oneLine(row[i] ?? '')));
  const widths = shown.map((_, i) => Math.max(...lines.map((line) => line[i]?.length ?? 0)));
  const pad = (cell: string, i: number) => cell.padEnd(widths[i] ?? 0);
  return lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n');
}

export function runText(run: RunManifest): string {
  const { headings, rows } = summaryTable(run);
  const matrices = run.summaries.flatMap(({ name, confusion }) => {
    if (!confusion?.labels.length) return [];
    const { labels, matrix } = confusion;
    const counts = matrix.map((row, i) => [labels[i] ?? '', ...row.map(String)]);
    return table([`${name}: reference \\ response`, ...labels], counts);
  });
  const thresholds = checkThresholds(run).map((result) => `Threshold ${thresholdLine(result)}`);
  return [
    `${runTitle(run)}\n${runFacts(run).join(' · ')}`,
    table(headings, rows),
    ...matrices,
    thresholds.join('\n'),
    runCosts(run).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
