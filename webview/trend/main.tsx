import { mount } from '../shared/mount.js';
import { signal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { seriesClass, TrendPlot } from '../../src/core/report/charts/trend-plot.js';
import { edgeLabel } from '../../src/core/report/charts/slice.js';
import { formatFigure, formatPercent } from '../../src/core/report/format.js';
import type { Trend } from '../../src/core/results/trend.js';
import type { Metric } from '../../src/core/run/plan.js';
import { connectToHost, savedState, saveState } from '../shared/bridge.js';
import { Dropdown } from '../shared/controls.js';
import { useAnswer, useSize } from '../shared/hooks.js';
import { Notice } from '../shared/notice.js';
import './main.css';
import type { TrendHost, TrendPage } from './messages.js';

const revision = signal(0);
const host = connectToHost<TrendHost, TrendPage>({ changed: () => void revision.value++ });

function figureName({ kind, best }: Metric): string {
  if (kind === 'pairwise') return 'Win rate';
  return typeof best === 'number' ? `Distance from ${best}` : 'Mean';
}

function Plot({ metric, runs }: Trend) {
  const { ref, width } = useSize();
  const pairwise = metric.kind === 'pairwise';
  const format = pairwise ? formatPercent : formatFigure;
  const series = [...new Set(runs.map((run) => run.series))];
  const name = figureName(metric);
  return (
    <>
      <div class="line muted">
        <span class="grow">
          {name} of each run{metric.best === 'high' ? '' : '; lower is better'}
        </span>
        {series.length > 1 &&
          series.map((each) => (
            <span class={`key ${seriesClass(runs, each)}`}>{each || 'dataset'}</span>
          ))}
      </div>
      <div ref={ref} class="plot-area">
        {width > 0 && (
          <TrendPlot
            points={runs.map((run) => ({ ...run, label: `${run.label}: ${format(run.value)}` }))}
            label={`${name} of ${metric.name} in each run. The table below has the figures.`}
            width={width}
            format={pairwise ? formatPercent : edgeLabel}
            onSelect={(index) => void host.openRun(runs[index]!.id)}
          />
        )}
      </div>
      <table>
        <thead>
          <tr>
            {['#', 'Run', name, '95% CI', 'Scored'].map((heading) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.toReversed().map((run) => (
            <tr key={run.id}>
              <td class="muted">{run.tick}</td>
              <td>
                <button class="link text" onClick={() => void host.openRun(run.id)}>
                  {run.title}
                </button>
                <div class="muted">{[run.date, ...run.caveats].join(' · ')}</div>
              </td>
              <td>{format(run.value)}</td>
              <td class="muted">{run.interval}</td>
              <td class="muted">{run.scored}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Page() {
  const { value, error } = useAnswer(() => host.trends(), [revision.value]);
  const [chosen, choose] = useState(savedState<{ chosen?: string }>()?.chosen);
  useEffect(() => value && saveState({ experiment: value.experiment, chosen }), [value, chosen]);
  if (error) return <Notice kind="error">{error}</Notice>;
  if (!value) return null;
  const { experiment, trends } = value;
  const trend = trends.find(({ metric }) => metric.name === chosen) ?? trends[0];
  const options = trends.map(({ metric: { name } }) => ({ value: name, label: name }));
  return (
    <main class="stack">
      <div class="line">
        <h1 class="clip grow">{experiment.name}</h1>
        {trend && (
          <Dropdown label="Metric" value={trend.metric.name} options={options} onChange={choose} />
        )}
      </div>
      {trend ? <Plot {...trend} /> : <p class="muted">No run here has a score yet.</p>}
    </main>
  );
}

mount(<Page />);
