// A run's summary as rows of text, for the terminal and for exports.
import { basename } from 'node:path';
import { judgesOf } from '../results/run-facts.js';
import type { RunManifest } from '../store/manifest.js';
import { counted, describeSummary, formatCount, usageLine } from './format.js';

export interface TextTable {
  headings: string[];
  rows: string[][];
}

export function summaryTable({ plan, summaries, rowCount }: RunManifest): TextTable {
  const rows = plan.metrics.flatMap((metric, i) => {
    const summary = summaries[i];
    if (!summary) return [];
    const { label, value, interval, scored, details } = describeSummary(metric, summary, rowCount);
    const score = metric.kind === 'pairwise' ? `${label} ${value}` : value;
    return [[metric.name, score, interval, `${scored} scored`, details.join(', ')]];
  });
  return { headings: ['metric', 'mean', '95% interval', 'rows', ''], rows };
}

function generationLine({ generation }: RunManifest): string {
  if (!generation) return '';
  const { responses, meanLatencyMs, meanOutputTokens } = generation;
  const tokens = meanOutputTokens === null ? '' : ` and ${formatCount(meanOutputTokens)} tokens`;
  return `${counted(responses, 'response')}, on average ${formatCount(meanLatencyMs)} ms${tokens}`;
}

/** What produced a run, in short phrases. Files go by name, since a report leaves the machine. */
export function runFacts(run: RunManifest): string[] {
  const { plan, rowCount, status, gitCommit } = run;
  const judges = judgesOf(run).map((judge) => `judge ${judge}`);
  return [
    `${counted(rowCount, 'row')} of ${basename(plan.dataset)}`,
    status === 'done' ? '' : `${status} after ${counted(run.finishedRows, 'row')}`,
    plan.candidate?.kind === 'prompt' ? `model ${plan.candidate.model}` : '',
    plan.baseline ? `baseline ${plan.baseline.name}` : '',
    ...judges,
    gitCommit ? `commit ${gitCommit.slice(0, 7)}` : '',
    `run ${run.id}`,
  ].filter(Boolean);
}

/** What a run took. Empty for one that needed no model and generated nothing. */
export const runCosts = (run: RunManifest): string[] =>
  [generationLine(run), usageLine(run.usage)].filter(Boolean);
