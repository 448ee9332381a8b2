import { useEffect, useRef, useState } from 'preact/hooks';
import { labelText, verdictOf } from '../../src/core/calibration/label.js';
import type {
  CalibrationSummary,
  Card,
  Meeting as Cell,
} from '../../src/core/calibration/types.js';
import { formatCount } from '../../src/core/report/format.js';
import type { JudgeMetric } from '../../src/core/run/plan.js';
import { go, host } from '../results/state.js';
import { Button, IconButton } from '../shared/controls.js';
import { useAnswer } from '../shared/hooks.js';
import { Notice } from '../shared/notice.js';
import { Meeting, Reasoning, TextBox } from './card-view.js';
import { reload } from './state.js';

const PAGE = 20;

function ListedRow({ metric, card }: { metric: JudgeMetric; card: Card }) {
  const revealed = card.revealed!;
  const { label, outcome, isExample, position } = revealed;
  const addExample = () => host.addExample(metric.name, card.id).then(reload);
  const advice = metric.file
    ? 'Shows the judge this row and its label, and leaves the row out of the figures'
    : 'Customize this predefined metric to give it examples';
  return (
    <li class="card stack">
      <div class="line">
        <Meeting metric={metric} revealed={revealed} />
        {isExample && <span class="muted">Example, not counted</span>}
        {!isExample && label !== verdictOf(outcome) && (
          <Button secondary disabled={!metric.file} title={advice} onClick={addExample}>
            Add as example
          </Button>
        )}
        <IconButton
          icon="inspect"
          label="Show the whole row"
          onClick={() => go({ opened: position })}
        />
      </div>
      {card.inputs.map(({ title, text }) => (
        <p class="clip muted" title={text}>
          <span class="caption">{title}</span> {text}
        </p>
      ))}
      <div class="responses">
        {card.responses.map((response) => (
          <TextBox {...response} title={response.side?.toString() ?? response.title} />
        ))}
      </div>
      <Reasoning revealed={revealed} />
    </li>
  );
}

interface Props {
  metric: JudgeMetric;
  summary: CalibrationSummary;
  cell?: Cell;
  onClear: () => void;
}

/** The rows of one cell of the matrix, or else every disagreement. */
export function RowList({ metric, summary, cell, onClear }: Props) {
  const [count, setCount] = useState(PAGE);
  const { value, error } = useAnswer(
    async () => ({ cell, ...(await host.calibrationRows(metric.name, cell ?? null, count)) }),
    [summary, cell, count],
  );
  const list = useRef<HTMLUListElement>(null);
  // The list is below the matrix, often out of sight.
  useEffect(() => {
    if (value?.cell) list.current?.firstElementChild?.scrollIntoView({ block: 'nearest' });
  }, [value?.cell]);
  if (error) return <Notice kind="error">{error}</Notice>;
  if (!value) return null;
  const { cards, total, cell: listed } = value;
  const title = listed
    ? `Label ${labelText(metric, listed.human)}, judge ${labelText(metric, listed.judge)}`
    : 'Disagreements';
  return (
    <section class="listed stack" aria-label="Rows">
      <div class="line">
        <h2>{title}</h2>
        <span class="muted grow">{total > 0 ? formatCount(total) : 'None'}</span>
        {listed && (
          <button class="link" onClick={onClear}>
            Show all disagreements
          </button>
        )}
      </div>
      <ul ref={list} class="stack">
        {cards.map((card) => (
          <ListedRow key={card.id} metric={metric} card={card} />
        ))}
      </ul>
      {total > cards.length && (
        <button class="link" onClick={() => setCount(count + PAGE)}>
          Show more
        </button>
      )}
    </section>
  );
}
