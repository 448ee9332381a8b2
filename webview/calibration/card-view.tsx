import { labelText, verdictOf } from '../../src/core/calibration/label.js';
import type { Card, CardText } from '../../src/core/calibration/types.js';
import { formatCount } from '../../src/core/report/format.js';
import { reasonFor } from '../../src/core/run/outcome.js';
import type { JudgeMetric } from '../../src/core/run/plan.js';
import { Icon } from '../shared/controls.js';

type Revealed = NonNullable<Card['revealed']>;

export function TextBox({ title, text, length }: CardText) {
  return (
    <section class="judged" aria-label={title}>
      <h3 class="caption clip">{title}</h3>
      <div class={`box text ${text ? '' : 'pending'}`} tabIndex={0}>
        {text || 'Empty'}
        {length > text.length && (
          <span class="pending">… and {formatCount(length - text.length)} more characters</span>
        )}
      </div>
    </section>
  );
}

/** The label beside the verdict. The icon and the words say whether they agree, not only colour. */
export function Meeting({ metric, revealed }: { metric: JudgeMetric; revealed: Revealed }) {
  const { label, outcome, number, candidate } = revealed;
  const verdict = verdictOf(outcome);
  const [tone, icon, said] =
    verdict === undefined
      ? ['even', 'dash', 'No verdict.']
      : verdict === label
        ? ['good', 'pass', 'They agree.']
        : ['bad', 'error', 'They disagree.'];
  return (
    <div class={`meeting line grow ${tone}`}>
      <Icon name={icon} />
      <span class="screen-reader">{said}</span>
      <span>
        Label <strong>{labelText(metric, label)}</strong>
      </span>
      <span>
        Judge <strong>{verdict === undefined ? 'no verdict' : labelText(metric, verdict)}</strong>
      </span>
      <span class="muted clip">
        row {formatCount(number)}
        {candidate && ` · ${candidate}`}
      </span>
    </div>
  );
}

export function Reasoning({ revealed: { outcome, judgesA } }: { revealed: Revealed }) {
  const text = outcome && reasonFor(outcome);
  if (!text) return null;
  return (
    <p class="reasoning text">
      {judgesA && (
        <span class="muted">To the judge, A is the {String(judgesA).toLowerCase()}. </span>
      )}
      {text}
    </p>
  );
}
