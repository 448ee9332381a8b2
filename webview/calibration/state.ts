import { signal } from '@preact/signals';
import { go, place } from '../results/state.js';
import type { CalibrationPlace } from './messages.js';

export const goWithin = (change: CalibrationPlace): void =>
  go({ calibration: { ...place.peek().calibration, ...change } });

/** Rises when labels or examples may have changed. */
export const edition = signal(0);

export const reload = (): void => void edition.value++;

// The labels file or the metric file may have been edited while the user was elsewhere.
addEventListener('focus', reload);
