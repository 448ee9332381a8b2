import { signal } from '@preact/signals';
import { connectToHost, saveState } from '../shared/bridge.js';
import type { Place, PreviewHost, PreviewPage, PreviewState } from './messages.js';

export const preview = signal<PreviewState>();

export const host = connectToHost<PreviewHost, PreviewPage>({
  show(state) {
    preview.value = state;
    saveState({ file: state.file, row: state.row } satisfies Place);
  },
});
