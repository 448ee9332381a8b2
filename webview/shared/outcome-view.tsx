import { counted, formatFigure, outcomeLabel } from '../../src/core/report/format.js';
import { reasonFor, sampleOutcome, type Outcome, type Sample } from '../../src/core/run/outcome.js';
import type { Metric } from '../../src/core/run/plan.js';
import { Moments } from '../../src/core/stats/moments.js';
import './outcome-view.css';
import { Score, scoreNotes } from './score.js';

/** How far the samples, or the two orders, agree. */
function spreadOf(metric: Metric, outcome: Outcome): string[] {
  if (outcome.status === 'chosen' && outcome.orders) {
    const [original, swapped] = [outcome.orders.original, outcome.orders.swapped].map((choice) =>
      outcomeLabel(metric, { status: 'chosen', choice }),
    );
    return [
      original === swapped ? 'same when swapped' : `${original}, but ${swapped} when swapped`,
    ];
  }
  const scores = outcome.samples?.flatMap(({ score }) => score ?? []) ?? [];
  if (scores.length < 2) return [];
  const moments = new Moments();
  for (const score of scores) moments.add(score);
  if (!moments.std) return [`all ${scores.length} samples agree`];
  const range = [Math.min(...scores), Math.max(...scores)].map(formatFigure).join(' to ');
  const rating = outcome.status === 'scored' ? outcome.rating : undefined;
  const rated =
    rating === undefined
      ? []
      : [`rated ${outcomeLabel(metric, { status: 'scored', score: rating })}`];
  return [...rated, `samples ${range}`, `std ${formatFigure(moments.std)}`];
}

function SampleView({ metric, sample }: { metric: Metric; sample: Sample }) {
  const { explanation, error, raw, swapped } = sample;
  return (
    <li>
      <div class="verdict">
        <Score metric={metric} outcome={sampleOutcome(sample)} />
        {swapped && <span class="muted">swapped</span>}
      </div>
      <div class="stack grow">
        {(error ?? explanation) && <p class="text">{error ?? explanation}</p>}
        {raw !== undefined && (
          <pre class="box code text" aria-label="The reply as it came">
            {raw}
          </pre>
        )}
      </div>
    </li>
  );
}

/** One metric's outcome for one row, with every sample behind it. */
export function OutcomeView({ metric, outcome }: { metric: Metric; outcome: Outcome }) {
  const { samples = [] } = outcome;
  const failed = outcome.status === 'unscored';
  const troubled = samples.some(({ error }) => error !== undefined);
  const open = failed || troubled || outcome.unsure;
  const lead = reasonFor(outcome);
  return (
    <div class="outcome stack">
      <div class="line">
        <h3 class="clip">{metric.name}</h3>
        <Score metric={metric} outcome={outcome} />
        <ul class="facts grow">
          {[...scoreNotes(metric, outcome), ...spreadOf(metric, outcome)].map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      </div>
      {lead && <p class="text">{lead}</p>}
      {(samples.length > 1 || troubled) && (
        <details open={open}>
          <summary class="muted">{counted(samples.length, 'sample')}</summary>
          <ol class="samples stack">
            {samples.map((sample) => (
              <SampleView metric={metric} sample={sample} />
            ))}
          </ol>
        </details>
      )}
    </div>
  );
}
