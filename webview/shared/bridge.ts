import { createBirpc, type BirpcReturn } from 'birpc';
import { wire } from '../../src/extension/panels/wire.js';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

const editor = acquireVsCodeApi();

/** The page's end of `loadPage`. Arguments cross as JSON, so an undefined one arrives as null. */
export function connectToHost<Host extends object, Page extends object>(
  page: Page,
): BirpcReturn<Host, Page> {
  return createBirpc<Host, Page>(page, {
    ...wire,
    bind: 'functions',
    post: (packet) => editor.postMessage(packet),
    on: (listener) => addEventListener('message', (event) => listener(event.data)),
  });
}

/** Outlives a hidden tab and a window reload, when the panel's serializer is handed it. */
export const savedState = <State>() => editor.getState() as State | undefined;

export const saveState = (state: unknown): void => editor.setState(state);
