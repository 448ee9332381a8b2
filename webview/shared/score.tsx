import { percent } from '../../src/core/report/charts/mark.js';
import { toneOf } from '../../src/core/report/charts/tone.js';
import { outcomeLabel } from '../../src/core/report/format.js';
import { goodness, passes } from '../../src/core/run/grading.js';
import type { Outcome } from '../../src/core/run/outcome.js';
import type { Metric } from '../../src/core/run/plan.js';
import { Icon } from './controls.js';
import './score.css';

/** What the marks on a score mean, in words. */
export function scoreNotes(metric: Metric, outcome: Outcome): string[] {
  if (outcome.status === 'unscored') return [];
  const passed = passes(metric, outcome);
  return [
    ...(passed === undefined ? [] : [passed ? 'passed' : 'failed']),
    ...(outcome.unsure ? ['judge unsure'] : []),
    ...(outcome.incomplete ? ['short of samples'] : []),
  ];
}

/** A verdict over a meter of how good it is. Colour never carries the meaning alone. */
export function Score({ metric, outcome }: { metric: Metric; outcome: Outcome }) {
  if (outcome.status === 'unscored') return <span class="score unscored">unscored</span>;
  const share = outcome.status === 'scored' ? goodness(metric, outcome) : undefined;
  const tie = outcome.status === 'chosen' && outcome.choice === 'TIE';
  return (
    <span class={`score ${tie ? 'even' : toneOf(metric, outcome)}`}>
      {passes(metric, outcome) === false && <Icon name="close" />}
      <span class="clip">{outcomeLabel(metric, outcome)}</span>
      {outcome.unsure && <span class="doubt" aria-hidden="true" data-sign="?" />}
      {outcome.incomplete && <span class="doubt" aria-hidden="true" data-sign="*" />}
      {share !== undefined && <span class="meter" style={{ width: percent(share) }} />}
    </span>
  );
}
