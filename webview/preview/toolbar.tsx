import { useState } from 'preact/hooks';
import { lineRange } from '../../src/core/problem.js';
import { formatCount } from '../../src/core/report/format.js';
import { fileName } from '../../src/core/short-text.js';
import { Button, Icon, IconButton, TextField } from '../shared/controls.js';
import { host, preview } from './host.js';
import type { PreviewState } from './messages.js';

function goTo(row: number, { rowCount }: PreviewState): void {
  void host.goTo(Math.min(row, rowCount - 1));
}

export function onKey(event: KeyboardEvent): void {
  const state = preview.value;
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!state || isModified || (event.target as Element).closest('.row-number')) return;
  const rows = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (rows) void host.step(rows);
}

function RowNumber({ state }: { state: PreviewState }) {
  const [typed, setTyped] = useState<string>();
  const onInput = (text: string) => {
    setTyped(text);
    if (/^\d+$/.test(text.trim())) goTo(Number(text) - 1, state);
  };
  const settle = () => setTyped(undefined);
  return (
    <span
      class="row-number"
      onFocusOut={settle}
      onKeyDown={({ key }) => key === 'Enter' && settle()}
    >
      <TextField label="Row" hideLabel value={typed ?? String(state.row + 1)} onInput={onInput} />
    </span>
  );
}

function JudgeButton({ state: { judging, steps } }: { state: PreviewState }) {
  if (judging) {
    return (
      <span class="line" role="status">
        <Icon name="loading" spin /> Judging…
        <Button secondary onClick={host.cancel}>
          Cancel
        </Button>
      </span>
    );
  }
  return (
    <Button icon="play" onClick={host.judge}>
      {steps.length > 0 && steps.every(({ metric }) => !metric) ? 'Try this row' : 'Judge this row'}
    </Button>
  );
}

export function Toolbar({ state }: { state: PreviewState }) {
  const { dataset, row, rowCount, complete, line } = state;
  if (!dataset) return null;
  const location = { file: dataset, range: line ? lineRange(line) : undefined };
  return (
    <header class="line">
      {rowCount > 0 && (
        <nav class="line" aria-label="Rows">
          <IconButton
            icon="chevron-left"
            label="Previous row (Left Arrow)"
            disabled={row === 0}
            onClick={() => host.step(-1)}
          />
          <RowNumber state={state} />
          <span class="muted">
            of {formatCount(rowCount)}
            {complete ? '' : '+'}
          </span>
          <IconButton
            icon="chevron-right"
            label="Next row (Right Arrow)"
            disabled={complete && row >= rowCount - 1}
            onClick={() => host.step(1)}
          />
        </nav>
      )}
      <span class="grow clip">
        <button class="link" title="Show this row" onClick={() => void host.reveal(location)}>
          {fileName(dataset)}
        </button>
      </span>
      <JudgeButton state={state} />
    </header>
  );
}
