// What produced a run, in words. Pages import this file.
import { counted, describeSummary, formatCount } from '../report/format.js';
import { isJudged } from '../run/plan.js';
import { fileName } from '../short-text.js';
import type { RunManifest } from '../store/manifest.js';

export const formatDate = (iso: string): string =>
  new Date(iso).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  return `${formatCount(Math.floor(seconds / 60))} min ${seconds % 60} s`;
}

/** What was run, without the candidate: the title of runs that were made together. */
export const groupTitle = ({ name, plan }: RunManifest): string => name ?? fileName(plan.file);

export const judgesOf = ({ plan }: RunManifest): string[] => [
  ...new Set(plan.metrics.filter(isJudged).map(({ judge }) => judge)),
];

export function rowsLabel({ selection, rowCount }: RunManifest): string {
  const rows = counted(rowCount, 'row');
  if (selection?.kind === 'sample') return `a sample of ${rows} (seed ${selection.seed})`;
  if (selection?.kind === 'lines' || selection?.kind === 'indexes') return `${rows} selected`;
  return selection ? `first ${rows}` : rows;
}

export function provenance(run: RunManifest): [label: string, value: string][] {
  const { plan, startedAt, endedAt } = run;
  const took = endedAt && `, took ${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}`;
  const facts = {
    Started: formatDate(startedAt) + (took ?? ''),
    Experiment: plan.experiment,
    Dataset: `${fileName(plan.dataset)}, ${rowsLabel(run)}`,
    Fingerprint: run.fingerprint,
    Model: plan.candidate?.kind === 'prompt' ? plan.candidate.model : undefined,
    Baseline: plan.baseline?.name,
    Judge: judgesOf(run).join(', '),
    Pacing: Object.entries(plan.pacing)
      .flatMap(([key, value]) => (value === undefined ? [] : `${key} ${value}`))
      .join(', '),
    'Git commit': run.gitCommit,
    Id: run.id,
  };
  return Object.entries(facts).filter((fact): fact is [string, string] => !!fact[1]);
}

/** A run that names no experiment is kept with the other runs of its file. */
export const experimentOf = ({ plan }: RunManifest): string =>
  plan.experiment ?? fileName(plan.file);

/** Such as `fluency 4.25 · bleu 0.334`. */
export function headline({ plan, summaries, rowCount }: RunManifest, separator = ' · '): string {
  const figures = summaries.map((summary, i) => {
    return `${summary.name} ${describeSummary(plan.metrics[i]!, summary, rowCount).value}`;
  });
  return figures.join(separator);
}
