import {
  CodeLens,
  Disposable,
  EventEmitter,
  languages,
  workspace,
  type TextDocument,
} from 'vscode';
import { fileKind } from '../core/files/kinds.js';
import { agreementCommand, onLabelsChange } from './calibration/agreement-lens.js';
import { DATASET_GLOB, mayBeDataset } from './datasets/dataset-files.js';
import { lineStart } from './ranges.js';
import type { Services } from './services.js';

const PATTERNS = [
  '**/*.{metric,candidate}.{md,js,ts,mjs,mts,cjs,cts}',
  '**/*.eval.{yaml,yml}',
  DATASET_GLOB,
];

const lensAt = (line: number, title: string, command: string, ...args: unknown[]) =>
  new CodeLens(lineStart(line), { title, command, arguments: args });

/** The latest run's figures. Whatever else is known of a metric can stand beside them. */
async function summaryLenses(services: Services, path: string): Promise<CodeLens[]> {
  const { engine, workspaces } = services;
  if (!workspaces.hasStore(path)) return [];
  const { root } = workspaces.of(path);
  const summaries = await engine.fileSummaries(path);
  const lenses = summaries.map(({ line, text, isStale, runIds }) =>
    lensAt(
      line,
      isStale ? `$(history)\u00a0Stale: ${text}` : `$(graph)\u00a0${text}`,
      'evalpad.showResults',
      root,
      runIds,
    ),
  );
  if (fileKind(path) !== 'metric' || !summaries[0]) return lenses;
  const agreement = await agreementCommand(services, path, { root, runIds: summaries[0].runIds });
  return agreement ? [...lenses, new CodeLens(lenses[0]!.range, agreement)] : lenses;
}

async function lensesOf(services: Services, { uri }: TextDocument): Promise<CodeLens[]> {
  const kind = fileKind(uri.fsPath);
  if (!workspace.getConfiguration('evalpad').get('codeLens')) return [];
  if (kind === 'dataset' && !mayBeDataset(uri.fsPath)) return [];
  const summaries = await summaryLenses(services, uri.fsPath);
  // Most JSON and CSV files have nothing to do with Evalpad, so one gets lenses once it was run.
  if (kind === 'dataset' && summaries.length === 0) return [];
  const hasTemplate = kind === 'metric' || kind === 'candidate';
  return [
    lensAt(1, '$(play)\u00a0Run Evaluation', 'evalpad.run', uri),
    ...(hasTemplate ? [lensAt(1, 'Preview Prompt', 'evalpad.previewPrompt', uri)] : []),
    ...(kind === 'dataset' ? [lensAt(1, 'Save as Eval File', 'evalpad.saveAsEvalFile', uri)] : []),
    ...summaries,
  ];
}

export function registerLenses(services: Services): Disposable {
  const changed = new EventEmitter<void>();
  return Disposable.from(
    changed,
    languages.registerCodeLensProvider(
      PATTERNS.map((pattern) => ({ scheme: 'file', pattern })),
      {
        onDidChangeCodeLenses: changed.event,
        provideCodeLenses: (document) => lensesOf(services, document),
      },
    ),
    onLabelsChange(() => changed.fire()),
    services.workspaces.onDidChange(() => changed.fire()),
    services.runChanges.event(({ runs }) => {
      // The editor waits for a pause before it asks, so news of every step would only delay it.
      if (!runs.some(({ status }) => status === 'running')) changed.fire();
    }),
  );
}
