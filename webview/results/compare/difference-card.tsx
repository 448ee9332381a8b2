import { IntervalPlot } from '../../../src/core/report/charts/interval-plot.js';
import type { MetricComparison } from '../../../src/core/results/compare.js';
import { describeComparison } from '../../../src/core/results/conclusion.js';
import { ConclusionView, LOOKS } from './conclusion-view.js';

export function DifferenceCard({ compared, label }: { compared: MetricComparison; label: string }) {
  const { metric, conclusion, delta, interval } = compared;
  const words = describeComparison(compared);
  const decided = conclusion === 'better' || conclusion === 'worse';
  const facts = [words.test, words.rows, ...words.details].filter(Boolean);
  return (
    <section class="card" aria-label={metric.name}>
      <div class="line wrapping">
        <h2 class="clip">{metric.name}</h2>
        <ConclusionView conclusion={conclusion}>
          {decided ? `${label} is ${words.conclusion}` : words.conclusion}
        </ConclusionView>
      </div>
      <div class="metric-figures">
        <div class="figures">
          <div class="headline">
            <strong>{words.delta}</strong>{' '}
            {interval && <span class="interval">95% CI {words.interval}</span>}
          </div>
          <p>
            {words.before} <span aria-label="to">→</span> {words.after}{' '}
            <span class="muted small">{words.measure}</span>
          </p>
        </div>
        {delta !== null && interval && (
          <IntervalPlot
            value={delta}
            low={interval[0]}
            high={interval[1]}
            tone={LOOKS[conclusion].tone}
            label={`A difference of ${words.delta}, with an interval of ${words.interval}`}
          />
        )}
      </div>
      <ul class="facts">
        {facts.map((fact) => (
          <li>{fact}</li>
        ))}
      </ul>
    </section>
  );
}
