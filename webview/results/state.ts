import { batch, computed, effect, signal } from '@preact/signals';
import { messageOf } from '../../src/core/problem.js';
import type { Sides } from '../../src/core/results/paired-scores.js';
import type { RowQuery, RunSource } from '../../src/core/results/types.js';
import type { CalibrationPlace } from '../calibration/messages.js';
import { connectToHost, savedState, saveState } from '../shared/bridge.js';
import type { ResultsHost, ResultsPage, Shown, TabName } from './messages.js';

/** A run that the command writes sends no events, so a run in progress is polled. */
const POLL_MS = 400;

/** Where the user is. It survives a hidden tab and a reload. */
interface Place {
  source?: RunSource;
  tab: TabName;
  query: RowQuery;
  /** The selected row, among those that meet the query. */
  cursor: number;
  /** The position of the row whose detail is open. */
  opened?: number;
  sides?: Sides;
  movedMetric?: string;
  calibration?: CalibrationPlace;
  summaryHidden?: boolean;
  diffHidden?: boolean;
}

export const place = signal<Place>(savedState<Place>() ?? { tab: 'rows', query: {}, cursor: 0 });
effect(() => saveState(place.value));

export function go(change: Partial<Place>): void {
  place.value = { ...place.peek(), ...change };
}

export const query = computed(() => place.value.query);

export const ask = (change: RowQuery): void =>
  go({ query: { ...query.peek(), ...change }, cursor: 0 });

export const shown = signal<Shown>();
export const failure = signal<string>();

/** Changes whenever what was loaded about the runs is out of date. */
export const revision = computed(() =>
  JSON.stringify([shown.value?.source, shown.value?.overview.version]),
);

/** Runs a task one call at a time. Calls made meanwhile become a single call after it. */
export function coalesced(task: () => Promise<void>): () => void {
  let waiting = false;
  let queue = Promise.resolve();
  return () => {
    if (waiting) return;
    waiting = true;
    queue = queue
      .then(() => ((waiting = false), task()))
      .catch((error) => void (failure.value = messageOf(error)));
  };
}

let poll: ReturnType<typeof setTimeout> | undefined;

export const refresh = coalesced(async () => {
  clearTimeout(poll);
  const next = await host.shown();
  batch(() => {
    const { source, tab } = next;
    if (JSON.stringify(source) !== JSON.stringify(place.peek().source)) {
      // Calibrating is a loop of editing and running, which should not end on the verdicts.
      const [was, is] = [shown.peek(), next].map((it) => it?.overview.runs[0]?.manifest.plan.file);
      const tab = place.peek().tab === 'calibrate' && was === is ? 'calibrate' : 'rows';
      go({ source, tab, query: {}, cursor: 0, opened: undefined, sides: undefined });
    }
    if (tab) go({ tab, opened: undefined });
    shown.value = next;
    failure.value = undefined;
  });
  if (next.overview.runs.some(({ manifest }) => manifest.status === 'running')) {
    poll = setTimeout(refresh, POLL_MS);
  }
});

export const host = connectToHost<ResultsHost, ResultsPage>({ changed: refresh });
