import type { ComponentChildren } from 'preact';
import type { MetricSummary } from '../../stats/types.js';
import { describeSummary } from '../format.js';
import { ChoiceBar } from './choice-bar.js';
import { ConfusionMatrix } from './confusion-matrix.js';
import { Histogram } from './histogram.js';
import type { ChartProps } from './mark.js';

/** A matrix of more classes than this cannot be read, so right and wrong are shown instead. */
const MATRIX_CLASSES = 20;

interface Props extends ChartProps {
  summary: MetricSummary;
  rowCount: number;
  /** Above the figures: the name of the metric or of the candidate. */
  caption?: ComponentChildren;
}

function Distribution({ summary, ...chart }: ChartProps & { summary: MetricSummary }) {
  const { figures, confusion, histogram } = summary;
  if (chart.metric.kind === 'pairwise') return <ChoiceBar {...chart} figures={figures} />;
  if (confusion?.labels.length && confusion.labels.length <= MATRIX_CLASSES) {
    return <ConfusionMatrix {...chart} {...confusion} />;
  }
  return <Histogram {...chart} bins={histogram} />;
}

/** One metric of one run: its figures beside the chart that suits it. */
export function MetricFigures({ rowCount, caption, ...chart }: Props) {
  const { metric, summary } = chart;
  const { label, value, interval, scored, details } = describeSummary(metric, summary, rowCount);
  // The bar gives the ties and losses.
  const facts = [`${scored} scored`, ...details.filter((text) => !/^(ties|losses) /.test(text))];
  return (
    <div class="metric-figures">
      <div class="figures">
        {caption && <div class="candidate">{caption}</div>}
        <div class="headline">
          <strong>{value}</strong> <span>{label}</span>{' '}
          {interval && <span class="interval">95% CI {interval}</span>}
        </div>
        <ul class="facts">
          {facts.map((fact) => (
            <li>{fact}</li>
          ))}
        </ul>
      </div>
      <Distribution {...chart} />
    </div>
  );
}
