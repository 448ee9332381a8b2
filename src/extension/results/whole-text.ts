// A text that is too long for the page opens in a read-only editor, straight from the store.
import { Uri, window, workspace, type Disposable } from 'vscode';
import type { RunSource } from '../../core/results/types.js';
import type { Services } from '../services.js';

const SCHEME = 'evalpad-result';

interface TextAddress {
  source: RunSource;
  position: number;
  fieldId: string;
}

export function openWholeText(address: TextAddress, label: string): Thenable<unknown> {
  const path = `/${label.replace(/[\\/]/g, '_')}.txt`;
  return window.showTextDocument(
    Uri.from({ scheme: SCHEME, path, query: JSON.stringify(address) }),
  );
}

export function registerWholeTexts({ engine }: Services): Disposable {
  return workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent({ query }) {
      const { source, position, fieldId } = JSON.parse(query) as TextAddress;
      return engine.resultText(source, position, fieldId);
    },
  });
}
