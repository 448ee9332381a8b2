// The few rows that the page holds: those on screen, and a margin either side.
import { effect, signal } from '@preact/signals';
import type { RowPage, TableRow } from '../../src/core/results/types.js';
import { coalesced, go, host, place, query, revision, shown } from './state.js';

const MARGIN = 30;

export const visible = signal({ first: 0, last: 20 });
export const loaded = signal<RowPage & { start: number; key: string; revision: string }>();

const currentKey = () => JSON.stringify([revision.value, query.value]);

export const rowAt = (index: number): TableRow | undefined =>
  loaded.value?.rows[index - loaded.value.start];

const load = coalesced(async () => {
  const { first, last } = visible.value;
  const key = currentKey();
  const held = loaded.value;
  const holds = (index: number) => rowAt(Math.max(0, Math.min(index, held!.total - 1)));
  const covered = held && (held.total === 0 || (holds(first - 5) && holds(last + 5)));
  if (held?.key === key && covered) return;
  const start = Math.max(0, first - MARGIN);
  const asked = { start, key, revision: revision.value };
  loaded.value = { ...(await host.page(query.value, start, last + MARGIN - start)), ...asked };
});

effect(() => {
  if (shown.value && visible.value && currentKey()) load();
});

/** Selects a row by its place in the table. An open detail follows the selection. */
export async function select(index: number, open = place.value.opened !== undefined) {
  const cursor = Math.max(0, Math.min(index, (loaded.value?.total ?? 0) - 1));
  go({ cursor });
  if (!open) return;
  const row = rowAt(cursor) ?? (await host.page(query.value, cursor, 1)).rows[0];
  if (place.value.cursor === cursor) go({ opened: row?.position });
}

/** A row that was run again may have left the table, and the next has then taken its place. */
export function step(by: 1 | -1): Promise<void> {
  const { cursor, opened } = place.value;
  const displaced = by === 1 && rowAt(cursor) && rowAt(cursor)?.position !== opened;
  return select(displaced ? cursor : cursor + by);
}
