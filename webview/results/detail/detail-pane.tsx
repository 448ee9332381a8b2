import { useEffect, useRef, useState } from 'preact/hooks';
import { isBinaryDataset } from '../../../src/core/dataset/kinds.js';
import { formatCount } from '../../../src/core/report/format.js';
import type { Overview } from '../../../src/core/results/types.js';
import { Icon, IconButton } from '../../shared/controls.js';
import { useAnswer } from '../../shared/hooks.js';
import { Notice } from '../../shared/notice.js';
import { loaded, step } from '../row-window.js';
import { go, host, place, query, revision } from '../state.js';
import './detail.css';
import { RowBody } from './row-body.js';

const close = () => go({ opened: undefined });

function onKeyDown(event: KeyboardEvent): void {
  // A text field and a dropdown have their own use for these keys.
  if ((event.target as Element).closest('#search, [aria-expanded="true"], [role="tab"]')) return;
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const by = event.key === 'ArrowRight' ? 1 : event.key === 'ArrowLeft' ? -1 : 0;
  if (event.key === 'Escape') close();
  else if (by && place.value.tab === 'rows') void step(by);
}

function RerunButton({ position, disabled }: { position: number; disabled: boolean }) {
  const [busy, setBusy] = useState(false);
  const rerun = () => {
    setBusy(true);
    return host.rerunRow(position).finally(() => setBusy(false));
  };
  return (
    <>
      <span class="muted" role="status">
        {busy && [<Icon name="loading" spin />, ' Running…']}
      </span>
      <IconButton
        icon="refresh"
        label="Run this row again, past the cache"
        disabled={disabled}
        onClick={() => busy || rerun()}
      />
    </>
  );
}

export function DetailPane(props: { overview: Overview; position: number; covers: boolean }) {
  const { overview, position, covers } = props;
  const { value: detail, error } = useAnswer(
    () => host.detail(position),
    [position, revision.value],
  );
  const body = useRef<HTMLDivElement>(null);
  const { cursor, tab } = place.value;
  const total = loaded.value?.total ?? 0;
  const manifests = overview.runs.map(({ manifest }) => manifest);

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    // A restored page must not take the focus from the editor.
    if (covers && document.hasFocus()) body.current?.focus();
    addEventListener('keydown', onKeyDown, true);
    return () => {
      removeEventListener('keydown', onKeyDown, true);
      const back = () => (document.getElementById('rows') ?? opener)?.focus();
      if (document.hasFocus()) requestAnimationFrame(back);
    };
  }, []);
  useEffect(() => body.current?.scrollTo(0, 0), [detail?.position]);

  const { sort, search, filter, slice } = query.value;
  const placed = tab === 'rows' && cursor < total && (sort ?? search ?? filter ?? slice);
  const title = detail ? `Row ${formatCount(detail.number)}` : 'Row';
  return (
    <aside class={`detail ${covers ? 'covers' : ''}`} aria-label="Row detail">
      <div class="line bar">
        {covers && <IconButton icon="arrow-left" label="Back (Escape)" onClick={close} />}
        <h2 aria-live="polite">{title}</h2>
        <span class="muted grow clip">
          {placed && `${formatCount(cursor + 1)} of ${formatCount(total)} shown`}
        </span>
        <div class="actions">
          <RerunButton
            key={position}
            position={position}
            disabled={manifests.some(({ status }) => status === 'running')}
          />
          {!isBinaryDataset(manifests[0]!.plan.dataset) && (
            <IconButton
              icon="go-to-file"
              label="Go to this row in its file"
              onClick={() => host.revealRow(position)}
            />
          )}
          {tab === 'rows' && (
            <>
              <IconButton icon="chevron-left" label="Previous row (←)" onClick={() => step(-1)} />
              <IconButton icon="chevron-right" label="Next row (→)" onClick={() => step(1)} />
            </>
          )}
          {!covers && <IconButton icon="close" label="Close (Escape)" onClick={close} />}
        </div>
      </div>
      <div ref={body} class="scrolling" tabIndex={0} role="region" aria-label={title}>
        {error && <Notice kind="error">{error}</Notice>}
        {detail && <RowBody detail={detail} overview={overview} />}
      </div>
    </aside>
  );
}
