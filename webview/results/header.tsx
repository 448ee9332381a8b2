import type { Usage } from '../../src/core/models/types.js';
import { runTitle, usageLine } from '../../src/core/report/format.js';
import { formatDate, groupTitle, judgesOf, rowsLabel } from '../../src/core/results/run-facts.js';
import type { Overview } from '../../src/core/results/types.js';
import { fileName } from '../../src/core/short-text.js';
import type { RunManifest } from '../../src/core/store/manifest.js';
import { IconButton } from '../shared/controls.js';
import { host } from './state.js';
import { TabList } from './tabs.js';

/** What can be done with the runs on view as a whole, in the order of the buttons. */
const ACTIONS = [
  { icon: 'play', label: 'Run again', run: () => host.runAgain() },
  { icon: 'git-compare', label: 'Compare with another run', run: () => host.compareWithAnother() },
  { icon: 'export', label: 'Export', run: () => host.exportRuns() },
];

function totalUsage(runs: RunManifest[]): Usage {
  const keys = Object.keys((runs[0] as RunManifest).usage) as (keyof Usage)[];
  const sum = (key: keyof Usage) => runs.reduce((total, { usage }) => total + usage[key], 0);
  return Object.fromEntries(keys.map((key) => [key, sum(key)])) as Record<keyof Usage, number>;
}

export function Header({ overview }: { overview: Overview }) {
  const runs = overview.runs.map(({ manifest }) => manifest);
  const [first] = runs as [RunManifest];
  const together = runs.every(({ group }) => group === first.group);
  const labels = overview.runs.map(({ label }) => label);
  const title = !together ? labels.join(' and ') : (runs.length > 1 ? groupTitle : runTitle)(first);
  const facts = together
    ? [
        ...(first.plan.dataset === first.plan.file ? [] : [fileName(first.plan.dataset)]),
        rowsLabel(first),
        ...judgesOf(first),
        formatDate(first.startedAt),
        usageLine(totalUsage(runs)),
      ]
    : runs.map(
        (run, i) => `${labels[i]}: ${fileName(run.plan.file)}, ${formatDate(run.startedAt)}`,
      );
  const running = runs.some(({ status }) => status === 'running');
  return (
    <header>
      <div class="line">
        <h1 class="clip grow" title={title}>
          {title}
        </h1>
        <TabList overview={overview} />
        <div class="actions">
          {ACTIONS.map(({ run, ...action }) => (
            <IconButton {...action} disabled={running} onClick={run} />
          ))}
        </div>
      </div>
      <ul class="facts">{facts.map((fact) => fact && <li>{fact}</li>)}</ul>
    </header>
  );
}
