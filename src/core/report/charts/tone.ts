import { goodness, passes } from '../../run/grading.js';
import type { Outcome } from '../../run/outcome.js';
import type { Metric } from '../../run/plan.js';

export type Tone = 'good' | 'middling' | 'bad' | 'neutral';

/** The class that colours an outcome. The metric's `pass` decides where it has one. */
export function toneOf(metric: Metric, outcome: Outcome): Tone {
  const passed = passes(metric, outcome);
  if (passed !== undefined) return passed ? 'good' : 'bad';
  const share = goodness(metric, outcome);
  // A BLEU of 0.3 can be a fine translation, so an overlap score is not graded for the user.
  const overlap = metric.kind === 'computed' && metric.scale?.kind === 'range';
  if (share === undefined || overlap) return 'neutral';
  return share > 2 / 3 ? 'good' : share > 1 / 3 ? 'middling' : 'bad';
}
