import { MetricFigures } from '../../../src/core/report/charts/metric-figures.js';
import { bestLabel, scaleLabel, thresholdLine } from '../../../src/core/report/format.js';
import type { Comparison, MetricComparison } from '../../../src/core/results/compare.js';
import {
  CONCLUSION_WORDS,
  describeComparison,
  formatPValue,
} from '../../../src/core/results/conclusion.js';
import type { Overview, RunOverview } from '../../../src/core/results/types.js';
import type { Metric } from '../../../src/core/run/plan.js';
import { checkThresholds, metricNameOf } from '../../../src/core/run/thresholds.js';
import type { RunManifest } from '../../../src/core/store/manifest.js';
import { Icon } from '../../shared/controls.js';
import { useAnswer } from '../../shared/hooks.js';
import { ConclusionView } from '../compare/conclusion-view.js';
import { ask, host, query, revision } from '../state.js';

function scaleNote({ kind, scale, best }: Metric): string {
  if (kind === 'pairwise') return 'pairwise';
  return [scale && scaleLabel(scale), bestLabel(best)].filter(Boolean).join(', ');
}

function Thresholds({ manifest, name }: { manifest: RunManifest; name: string }) {
  if (manifest.status === 'running') return null;
  return checkThresholds(manifest)
    .filter((result) => metricNameOf(result) === name)
    .map((result) => (
      <p class={`finding ${result.verdict === 'met' ? 'good' : 'bad'}`}>
        <Icon name={result.verdict === 'met' ? 'pass' : 'error'} /> Threshold{' '}
        {thresholdLine({ ...result, key: result.key.slice(name.length + 1) })}
      </p>
    ));
}

function AgainstBaseline({ conclusion, pValue }: RunOverview['againstBaseline'][number]) {
  const words = CONCLUSION_WORDS[conclusion];
  return (
    <ConclusionView conclusion={conclusion}>
      Against the baseline: {words} <span class="muted">(sign test {formatPValue(pValue)})</span>
    </ConclusionView>
  );
}

function AgainstFirst({ compared, label }: { compared: MetricComparison; label: string }) {
  const { conclusion, delta } = describeComparison(compared);
  return (
    <ConclusionView conclusion={compared.conclusion}>
      Against {label}: {conclusion} <span class="muted">({delta})</span>
    </ConclusionView>
  );
}

interface CardProps {
  overview: Overview;
  metric: Metric;
  /** Of each later run with the first. */
  comparisons: Comparison[];
}

function MetricCard({ overview: { runs }, metric, comparisons }: CardProps) {
  const { name } = metric;
  const { slice } = query.value;
  const alone = runs.length === 1;
  const title = (
    <div class="line">
      <h2 class="clip" title={name}>
        {name}
      </h2>
      <span class="muted small clip scale">{scaleNote(metric)}</span>
    </div>
  );
  return (
    <section class="card" aria-label={name}>
      {!alone && title}
      {runs.map(({ manifest, label, againstBaseline }, run) => {
        const finding = againstBaseline.find((each) => each.metric === name);
        // A comparison with cautions is left to the tab that shows them.
        const { cautions, metrics } = comparisons[run - 1] ?? {};
        const compared = !cautions?.length && metrics?.find((each) => each.metric.name === name);
        const index = manifest.plan.metrics.findIndex((each) => each.name === name);
        const summary = manifest.summaries[index];
        if (!summary) return null;
        return (
          <div class="series" role="group" aria-label={alone ? undefined : label}>
            <MetricFigures
              metric={manifest.plan.metrics[index] as Metric}
              summary={summary}
              rowCount={manifest.rowCount}
              caption={alone ? title : label}
              selected={slice?.run === run && slice.metric === name ? slice.slice : undefined}
              onSelect={(chosen) => ask({ slice: chosen && { run, metric: name, slice: chosen } })}
            />
            {compared && <AgainstFirst compared={compared} label={runs[0]!.label} />}
            {finding && <AgainstBaseline {...finding} />}
            <Thresholds manifest={manifest} name={name} />
          </div>
        );
      })}
    </section>
  );
}

export function Summary({ overview }: { overview: Overview }) {
  const settled = overview.runs.every(({ manifest }) => manifest.status !== 'running');
  const later = settled ? [...overview.runs.keys()].slice(1) : [];
  const compare = () => Promise.all(later.map((run) => host.compare([0, run])));
  const { value: comparisons = [] } = useAnswer(compare, [settled && revision.value]);
  const metrics = overview.runs.flatMap(({ manifest }) => manifest.plan.metrics);
  const byName = new Map(metrics.map((metric) => [metric.name, metric]));
  return (
    <div class="summary">
      {[...byName.values()].map((metric) => (
        <MetricCard
          key={metric.name}
          overview={overview}
          metric={metric}
          comparisons={comparisons}
        />
      ))}
    </div>
  );
}
