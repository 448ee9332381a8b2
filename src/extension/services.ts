import {
  commands,
  EventEmitter,
  window,
  type Disposable,
  type ExtensionContext,
  type LogOutputChannel,
} from 'vscode';
import { fileKind } from '../core/files/kinds.js';
import type { Wait } from '../core/models/types.js';
import type { RunManifest } from '../core/store/manifest.js';
import type { Remote } from '../engine/channel.js';
import type { Engine } from '../engine/main.js';
import { EngineProcess } from './host/engine-process.js';
import { ModelEnvironment } from './host/environment.js';
import { createHost } from './host/host.js';
import { UnsavedBuffers } from './host/unsaved-buffers.js';
import { showProblems } from './problems.js';
import { DatasetSelection } from './selection.js';
import { Workspaces } from './workspaces.js';

/** Runs in a store started, advanced or ended; with no runs, some were renamed or deleted. */
export interface RunsChange {
  root: string;
  runs: RunManifest[];
  /** Set while a provider's rate limit holds the runs up. */
  wait?: Wait;
}

/** What the extension's features share. Making it starts no process and reads no file. */
export interface Services {
  context: ExtensionContext;
  log: LogOutputChannel;
  engine: Remote<Engine>;
  workspaces: Workspaces;
  selection: DatasetSelection;
  runChanges: EventEmitter<RunsChange>;
  /** Whether a row is on view to be labelled, so that no verdict may be. */
  labelling: EventEmitter<boolean>;
  /** Takes a list of problems, or anything that was thrown. */
  showProblems: (failure: unknown) => void;
  /** Registers a command whose failures reach the user through `showProblems`. */
  command: (id: string, run: (...args: never[]) => unknown) => Disposable;
}

export function createServices(context: ExtensionContext): Services {
  const log = window.createOutputChannel('Evalpad', { log: true });
  const selection = new DatasetSelection(context.workspaceState);
  const workspaces = new Workspaces(context, selection);
  const buffers = new UnsavedBuffers((path) => fileKind(path) !== undefined);
  const environment = new ModelEnvironment(context.secrets);
  const runChanges = new EventEmitter<RunsChange>();
  const labelling = new EventEmitter<boolean>();
  let runChangeCount = 0;
  runChanges.event(() => runChangeCount++);
  const engineProcess = new EngineProcess(
    context.asAbsolutePath('dist/engine.js'),
    () => createHost(workspaces, buffers, environment, () => runChangeCount),
    log,
  );
  context.subscriptions.push(
    engineProcess,
    environment,
    runChanges,
    labelling,
    buffers,
    workspaces,
    selection,
    log,
  );

  return {
    context,
    log,
    engine: engineProcess.engine,
    workspaces,
    selection,
    runChanges,
    labelling,
    showProblems: (failure) => showProblems(failure, log),
    command: (id, run) =>
      commands.registerCommand(id, async (...args: never[]) => {
        try {
          return await run(...args);
        } catch (error) {
          showProblems(error, log);
          return undefined;
        }
      }),
  };
}
