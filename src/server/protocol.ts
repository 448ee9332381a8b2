// What the editor and the language server say to each other beyond LSP.
import type { Workspace } from '../core/workspace.js';

/** Sent as the initialization options, and again whenever a part of it changes. */
export type EditorState = Partial<
  Pick<Workspace, 'selectedDataset' | 'trusted' | 'consented' | 'settings'>
>;

export const STATE_NOTIFICATION = 'evalpad/state';

/** Carries the `BufferChanges` of every unsaved dataset. Saved datasets are never sent. */
export const UNSAVED_NOTIFICATION = 'evalpad/unsavedDatasets';

/** Editor commands that quick fixes name. The second takes what is consented to. */
export const SELECT_DATASET_COMMAND = 'evalpad.selectDataset';
export const CONSENT_COMMAND = 'evalpad.consent';
/** Takes the problem of a missing column. */
export const MAP_COLUMN_COMMAND = 'evalpad.mapColumn';
