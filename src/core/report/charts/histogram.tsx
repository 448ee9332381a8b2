import type { Bin } from '../../stats/types.js';
import { formatCount } from '../format.js';
import { Mark, percent, type ChartProps } from './mark.js';
import { edgeLabel, sliceLabel, type Slice } from './slice.js';
import { toneOf } from './tone.js';

/** More bars than this leave no room for a label and a count on each. */
const LABELLED_BARS = 7;

export function Histogram({ bins, ...chart }: ChartProps & { bins: Bin[] }) {
  const [first, last] = [bins[0], bins.at(-1)];
  if (!first || !last) return null;
  const tallest = Math.max(1, ...bins.map(({ count }) => count));
  const labelled = bins.length <= LABELLED_BARS;
  const bars = bins.map(({ from, to, count }, index) => {
    const closed = from === to || index === bins.length - 1;
    const slice: Slice = { kind: 'range', from, to, closed };
    const tone = toneOf(chart.metric, { status: 'scored', score: (from + to) / 2 });
    return (
      <Mark chart={chart} slice={slice} count={count} class={`bar ${tone}`}>
        <span class="plot">
          {count > 0 && (
            <span class="fill" style={{ height: percent(count / tallest) }}>
              {labelled && <span class="count">{formatCount(count)}</span>}
            </span>
          )}
        </span>
        {labelled && <span class="tick">{sliceLabel(chart.metric, slice)}</span>}
      </Mark>
    );
  });
  return (
    <div class="chart histogram" role="group" aria-label={`Scores of ${chart.metric.name}`}>
      <div class="bars">{bars}</div>
      {!labelled && (
        <div class="axis" aria-hidden="true">
          <span>{edgeLabel(first.from)}</span>
          <span>{edgeLabel(last.to)}</span>
        </div>
      )}
    </div>
  );
}
