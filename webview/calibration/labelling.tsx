import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { allowedLabels, labelText } from '../../src/core/calibration/label.js';
import type { Card, Progress } from '../../src/core/calibration/types.js';
import { percent } from '../../src/core/report/charts/mark.js';
import { counted, formatCount } from '../../src/core/report/format.js';
import { definitionText } from '../../src/core/results/definitions.js';
import type { JudgeMetric } from '../../src/core/run/plan.js';
import { host } from '../results/state.js';
import { Button, Icon, IconButton, TextField } from '../shared/controls.js';
import { Notice } from '../shared/notice.js';
import { Meeting, Reasoning, TextBox } from './card-view.js';
import { labelKeys } from './keys.js';
import { LabellingSession } from './labelling-session.js';
import { goWithin } from './state.js';

interface Props {
  metric: JudgeMetric;
  card: Card;
}

const finish = () => goWithin({ labelling: false });

export const progressText = ({ labelled, total }: Progress): string =>
  `${formatCount(labelled)} of ${counted(total, 'row')} labelled`;

function Texts({ metric, card }: Props) {
  const { inputs, responses, stale, revealed } = card;
  const side = (i: number) => `Response ${'AB'[i]}${revealed ? ` · ${responses[i]!.side}` : ''}`;
  return (
    <div key={card.id} class="scrolling stack texts">
      {stale !== undefined && (
        <Notice kind="warning">
          Stale: this text has changed since it was labelled
          {metric.kind === 'pointwise' && ` ${labelText(metric, stale)}`}.
        </Notice>
      )}
      {inputs.map((input) => (
        <TextBox {...input} />
      ))}
      <div class="responses">
        {responses.map((response, i) => (
          <TextBox {...response} title={response.side ? side(i) : response.title} />
        ))}
      </div>
    </div>
  );
}

function Choices({ metric, card, session }: Props & { session: LabellingSession }) {
  const [typed, setTyped] = useState('');
  const keys = labelKeys(metric, card);
  const ends = { high: keys.at(-1)?.label, low: keys[0]?.label };
  const best = metric.scale && (typeof metric.best === 'number' ? metric.best : ends[metric.best]);
  const submit = ({ key }: KeyboardEvent) => {
    if (key !== 'Enter' || !typed.trim()) return;
    session.give(() => typed);
    setTyped('');
  };
  return (
    <div class="choices" role="group" aria-label="Your label">
      {keys.map(({ key, text, label }) => (
        <button
          aria-keyshortcuts={key}
          aria-label={text}
          aria-pressed={card.revealed?.label === label}
          onClick={() => session.give(() => label)}
        >
          <kbd>{key.toUpperCase()}</kbd>
          {key !== text && <span class="clip">{text}</span>}
          {label === best && <span class="muted">best</span>}
        </button>
      ))}
      {(keys.length === 0 || metric.scale?.kind === 'range') && (
        <div class="grow" onKeyDown={submit}>
          <TextField
            hideLabel
            id={keys.length === 0 ? 'first-field' : undefined}
            label="Label"
            placeholder={`Type ${allowedLabels(metric)}, then Enter`}
            value={typed}
            onInput={setTyped}
          />
        </div>
      )}
    </div>
  );
}

function useKeys(metric: JudgeMetric, session: LabellingSession) {
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const { key, repeat, ctrlKey, metaKey, altKey, target } = event;
      if (key === 'Escape') return finish();
      const isElsewhere = (target as Element).closest('vscode-text-field, [role=tablist]');
      // A key that is held down would label rows that nobody has read.
      if (repeat || ctrlKey || metaKey || altKey || isElsewhere) return;
      if (key === 'ArrowRight') session.skip();
      else if (key === 'ArrowLeft') session.back();
      else if (key === 'Backspace') session.undo();
      else
        session.give(
          (card) => labelKeys(metric, card).find((it) => it.key === key.toLowerCase())?.label,
        );
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, [session]);
}

/** One row at a time. The page is not even sent a verdict until its row has a label. */
export function Labelling({ metric }: { metric: JudgeMetric }) {
  const session = useMemo(() => new LabellingSession(metric.name), [metric.name]);
  const root = useRef<HTMLDivElement>(null);
  const { card, progress } = session.turn.value ?? {};
  const revealed = card?.revealed ?? session.last.value?.revealed;
  useKeys(metric, session);
  useEffect(() => {
    void host.setLabelling(true);
    return () => void host.setLabelling(false);
  }, []);
  useEffect(() => (document.getElementById('first-field') ?? root.current)?.focus(), [card?.id]);
  return (
    <div
      ref={root}
      class="labelling"
      tabIndex={-1}
      role="region"
      aria-label={`Label ${metric.name}`}
    >
      <div class="calibration-bar line">
        <div class="grow">
          <div class="clip">
            <strong>{metric.name}</strong>{' '}
            <span class="muted">{progress && progressText(progress)}</span>
          </div>
          <div class="progress">
            <div style={{ width: percent(progress ? progress.labelled / progress.total : 0) }} />
          </div>
        </div>
        <IconButton icon="discard" label="Take back (Backspace)" onClick={() => session.undo()} />
        <IconButton icon="arrow-left" label="Back (Left Arrow)" onClick={() => session.back()} />
        <IconButton icon="arrow-right" label="Skip (Right Arrow)" onClick={() => session.skip()} />
        <Button secondary={!!card} title="Escape" onClick={finish}>
          Done
        </Button>
      </div>
      <details class="instructions">
        <summary class="muted">What the judge is asked</summary>
        <pre class="box code text" tabIndex={0}>
          {definitionText(metric)}
        </pre>
      </details>
      {card ? (
        <Texts metric={metric} card={card} />
      ) : (
        <p class="empty">{progress && 'There are no more rows to label.'}</p>
      )}
      <div class="answer stack">
        {session.failure.value && <Notice kind="error">{session.failure.value}</Notice>}
        {card && <Choices metric={metric} card={card} session={session} />}
        <div class="reveal" role="status">
          {revealed ? (
            <>
              <div class="line">
                <span class="caption">{card?.revealed ? 'This row' : 'Last row'}</span>
                <Meeting metric={metric} revealed={revealed} />
              </div>
              <Reasoning revealed={revealed} />
            </>
          ) : (
            <p class="muted">
              <Icon name="eye-closed" /> The judge’s verdict is hidden until you give your label.
            </p>
          )}
        </div>
      </div>
    </div>
  );
}
