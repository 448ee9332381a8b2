import { useLayoutEffect, useState } from 'preact/hooks';
import type { Overview } from '../../../src/core/results/types.js';
import { useSize } from '../../shared/hooks.js';
import { loaded, rowAt, select, visible } from '../row-window.js';
import { place, query } from '../state.js';
import { layoutOf } from './layout.js';
import { RowCells } from './row-cells.js';
import { TableHeader } from './table-header.js';

/** Browsers cap an element's height, so beyond this a pixel of scrolling passes several of rows. */
const TALLEST = 10_000_000;
const OVERSCAN = 3;

export function RowTable({ overview }: { overview: Overview }) {
  const { ref, width, height } = useSize();
  const [scrollTop, setScrollTop] = useState(0);
  const { cursor } = place.value;
  const total = loaded.value?.total ?? 0;
  const layout = layoutOf(overview, width);
  const { rowHeight } = layout;

  const viewport = Math.max(
    rowHeight,
    height - (ref.current?.firstElementChild?.clientHeight ?? 0),
  );
  const fullHeight = total * rowHeight;
  const bodyHeight = Math.min(fullHeight, TALLEST);
  const speed = fullHeight > TALLEST ? (fullHeight - viewport) / (TALLEST - viewport) : 1;
  const offset = scrollTop * speed;
  const first = Math.max(0, Math.floor(offset / rowHeight) - OVERSCAN);
  const last = Math.ceil((offset + viewport) / rowHeight) + OVERSCAN;

  useLayoutEffect(() => void (visible.value = { first, last }), [first, last]);
  useLayoutEffect(() => {
    const table = ref.current!;
    const top = cursor * rowHeight;
    const nearest = Math.min(top, Math.max(table.scrollTop * speed, top + rowHeight - viewport));
    table.scrollTop = nearest / speed;
    setScrollTop(table.scrollTop);
  }, [cursor, query.value, total > 0 && height > 0]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== ref.current || event.altKey) return;
    const page = Math.max(1, Math.floor(viewport / rowHeight));
    const targets: Record<string, number> = {
      ArrowDown: cursor + 1,
      ArrowUp: cursor - 1,
      PageDown: cursor + page,
      PageUp: cursor - page,
      Home: 0,
      End: total - 1,
    };
    const target = targets[event.key];
    if (target !== undefined) void select(target);
    else if (event.key === 'Enter' || event.key === ' ') void select(cursor, true);
    else return;
    event.preventDefault();
  }

  const indexes = Array.from({ length: Math.min(last, total) - first }, (_, i) => first + i);
  return (
    <div
      ref={ref}
      id="rows"
      class={`table ${layout.lanes ? 'lanes' : ''}`}
      style={layout.style}
      role="grid"
      aria-label="Rows"
      aria-rowcount={total + 1}
      aria-activedescendant={indexes.includes(cursor) ? `row-${cursor}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <TableHeader overview={overview} layout={layout} />
      <div role="rowgroup" class="body" style={{ height: `${bodyHeight}px` }}>
        {indexes.map((index) => {
          const row = rowAt(index);
          return (
            <div
              key={index}
              id={`row-${index}`}
              class="row"
              style={{ top: `${Math.round(index * rowHeight - offset + scrollTop)}px` }}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === cursor}
              aria-busy={!row}
              onClick={() => void select(index, true)}
            >
              {row && <RowCells overview={overview} layout={layout} row={row} />}
            </div>
          );
        })}
      </div>
      {loaded.value?.total === 0 && <p class="empty">No rows match.</p>}
    </div>
  );
}
