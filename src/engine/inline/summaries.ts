import { basename } from 'node:path';
import { DefinitionFile } from '../../core/files/definition-file.js';
import { fileKind, isDefinitionKind } from '../../core/files/kinds.js';
import { readCurrent } from '../../core/files/project-files.js';
import { describeSummary, summaryLine } from '../../core/report/format.js';
import type { Metric } from '../../core/run/plan.js';
import type { MetricSummary } from '../../core/stats/types.js';
import type { RunManifest } from '../../core/store/manifest.js';
import type { Workspace } from '../../core/workspace.js';
import { changedMetrics } from './freshness.js';

export interface FileSummary {
  /** It stands above this line, from 1. */
  line: number;
  text: string;
  isStale: boolean;
  runIds: string[];
}

/** A metric's summary goes above its entry in an eval file, and elsewhere above the template. */
async function placer(path: string, workspace: Workspace): Promise<(metric: number) => number> {
  const kind = fileKind(path);
  if (!isDefinitionKind(kind)) return () => 1;
  const file = new DefinitionFile(path, await readCurrent(path, workspace), kind);
  if (kind === 'eval') return (metric) => file.valueAt(['metrics', metric]).range.start.line;
  return () => (file.body ? file.position(file.layout.body.start).line : 1);
}

/** Candidates share a line, where whole summaries would leave only the first in view. */
function briefLine(metric: Metric, summary: MetricSummary, rowCount: number): string {
  const { label, value, scored } = describeSummary(metric, summary, rowCount);
  return `${label} ${value}${summary.figures.scored === rowCount ? '' : ` · ${scored} scored`}`;
}

/** The figures of the newest runs (which come first) in which the file had a part. */
export async function fileSummaries(
  path: string,
  workspace: Workspace,
  runs: RunManifest[],
): Promise<FileSummary[]> {
  const hasPart = ({ plan, finishedRows }: RunManifest) =>
    finishedRows > 0 &&
    [
      plan.file,
      plan.dataset,
      plan.candidate?.file,
      ...plan.metrics.map(({ file }) => file),
    ].includes(path);
  const group = runs.filter((run) => run.group === runs.find(hasPart)?.group);
  if (group.length === 0) return [];
  const kind = fileKind(path);
  const lineOf = await placer(path, workspace);
  const runIds = group.map(({ id }) => id);

  const summaries: FileSummary[] = [];
  const shown = group.filter(hasPart);
  const describe = shown.length > 1 ? briefLine : summaryLine;
  for (const run of shown) {
    const { plan, rowCount } = run;
    const changed = await changedMetrics(plan, workspace);
    plan.metrics.forEach((metric, i) => {
      const isOwn = metric.file === path;
      if (!isOwn && kind?.endsWith('metric')) return;
      const candidate = plan.candidate?.file !== path && plan.candidate?.name;
      const label = [candidate, !isOwn && kind !== 'eval' && metric.name].filter(Boolean).join(' ');
      const figures = describe(metric, run.summaries[i]!, rowCount);
      const dataset = isOwn ? ` in ${basename(plan.dataset)}` : '';
      const text = `${label && `${label}: `}${figures}${dataset}`;
      summaries.push({ line: lineOf(i), text, isStale: changed[i]!, runIds });
    });
  }
  return summaries;
}
