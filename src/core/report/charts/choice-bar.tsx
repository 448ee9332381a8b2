import type { MetricSummary } from '../../stats/types.js';
import { formatCount } from '../format.js';
import { Mark, type ChartProps } from './mark.js';

const SEGMENTS = [
  { choice: 'CANDIDATE', key: 'candidate_model_win_rate', tone: 'good', words: ['win', 'wins'] },
  { choice: 'TIE', key: 'tie_rate', tone: 'even', words: ['tie', 'ties'] },
  { choice: 'BASELINE', key: 'baseline_model_win_rate', tone: 'bad', words: ['loss', 'losses'] },
] as const;

/** The candidate's wins, ties and losses against the baseline. */
export function ChoiceBar({ figures, ...chart }: ChartProps & Pick<MetricSummary, 'figures'>) {
  const segments = SEGMENTS.map((segment) => ({
    ...segment,
    count: Math.round((figures[segment.key] ?? 0) * (figures.scored ?? 0)),
  }));
  return (
    <div class="chart choice-bar" role="group" aria-label={`Verdicts of ${chart.metric.name}`}>
      <div class="segments">
        {segments
          .filter(({ count }) => count > 0)
          .map(({ choice, count, tone }) => (
            <Mark
              key={choice}
              chart={chart}
              slice={{ kind: 'choice', choice }}
              count={count}
              class={`fill ${tone}`}
              style={{ flexGrow: count }}
            />
          ))}
      </div>
      <div class="axis" aria-hidden="true">
        {segments.map(({ count, tone, words }) => (
          <span class={`key ${tone}`}>
            {formatCount(count)} {words[count === 1 ? 0 : 1]}
          </span>
        ))}
      </div>
    </div>
  );
}
