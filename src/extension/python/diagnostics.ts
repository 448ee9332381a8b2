import {
  CodeAction,
  CodeActionKind,
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  languages,
  workspace,
  WorkspaceEdit,
  type Range,
  type TextDocument,
} from 'vscode';
import { messageOf, type Problem } from '../../core/problem.js';
import { Coalescer } from '../coalescer.js';
import { DATASET_GLOB } from '../datasets/dataset-files.js';
import type { Services } from '../services.js';
import { isPython, PythonCells, SELECTOR } from './document.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

interface Shown {
  diagnostic: Diagnostic;
  actions: CodeAction[];
}

function shownFor(
  cells: PythonCells,
  { code, severity, message, range, fixes = [] }: Problem,
): Shown {
  const diagnostic = new Diagnostic(cells.locate(range!).range, message, SEVERITIES[severity]);
  Object.assign(diagnostic, { code, source: 'Evalpad' });
  const actions = fixes.map(({ title, edits }, index) => {
    const edit = new WorkspaceEdit();
    for (const { range, text } of edits) {
      const place = cells.locate(range);
      edit.replace(place.document.uri, place.range, text);
    }
    const action = new CodeAction(title, CodeActionKind.QuickFix);
    return Object.assign(action, { edit, diagnostics: [diagnostic], isPreferred: index === 0 });
  });
  return { diagnostic, actions };
}

class PythonDiagnostics implements Disposable {
  private readonly collection = languages.createDiagnosticCollection('evalpad-python');
  private readonly checked = new Map<TextDocument, { version: number; shown: Shown[] }>();
  private readonly stale = new Set<TextDocument>();
  private readonly checking = new Coalescer(() => this.checkStale());
  /** Every dataset that a script was checked against. */
  private readonly datasets = new Set<string>();
  private watcher?: Disposable;

  constructor(private readonly services: Services) {}

  changed(...documents: readonly TextDocument[]): void {
    for (const document of documents) {
      if (isPython(document)) this.stale.add(document);
      else this.datasetChanged(document.uri.fsPath);
    }
    if (this.stale.size > 0) this.checking.request(250);
  }

  allChanged(): void {
    this.changed(...workspace.textDocuments.filter(isPython));
  }

  forget(document: TextDocument): void {
    if (this.checked.delete(document)) this.collection.delete(document.uri);
  }

  /** None for text that has changed since, where the edits would land in the wrong place. */
  actions(document: TextDocument, range: Range): CodeAction[] {
    const { version, shown = [] } = this.checked.get(document) ?? {};
    const near = shown.filter(({ diagnostic }) => diagnostic.range.intersection(range));
    return version === document.version ? near.flatMap(({ actions }) => actions) : [];
  }

  private datasetChanged(path: string): void {
    if (this.datasets.has(path)) this.allChanged();
  }

  private async checkStale(): Promise<void> {
    for (const document of this.stale) {
      const cells = document.isClosed ? undefined : PythonCells.around(document);
      for (const each of cells?.documents ?? [document]) this.stale.delete(each);
      if (cells) await this.check(cells).catch((error) => this.services.log.warn(messageOf(error)));
      else this.forget(document);
    }
  }

  private async check(cells: PythonCells): Promise<void> {
    const versions = cells.documents.map(({ version }) => version);
    const { problems, datasets } = await this.services.engine.pythonProblems(cells.script);
    for (const path of datasets) this.datasets.add(path);
    this.watcher ??= this.watchDatasets();
    for (const [index, document] of cells.documents.entries()) {
      if (document.isClosed) continue;
      const own = problems.filter(
        ({ range }) => range && cells.locate(range).document === document,
      );
      const shown = own.map((problem) => shownFor(cells, problem));
      this.checked.set(document, { version: versions[index]!, shown });
      this.collection.set(
        document.uri,
        shown.map(({ diagnostic }) => diagnostic),
      );
    }
  }

  private watchDatasets(): Disposable {
    const watcher = workspace.createFileSystemWatcher(DATASET_GLOB);
    watcher.onDidChange(({ fsPath }) => this.datasetChanged(fsPath));
    watcher.onDidDelete(({ fsPath }) => this.datasetChanged(fsPath));
    watcher.onDidCreate(() => this.allChanged());
    return watcher;
  }

  dispose(): void {
    this.checking.dispose();
    this.watcher?.dispose();
    this.collection.dispose();
  }
}

export function pythonDiagnostics(services: Services): Disposable {
  const diagnostics = new PythonDiagnostics(services);
  diagnostics.allChanged();
  return Disposable.from(
    diagnostics,
    workspace.onDidOpenTextDocument((document) => diagnostics.changed(document)),
    workspace.onDidChangeTextDocument(({ document }) => diagnostics.changed(document)),
    workspace.onDidCloseTextDocument((document) => diagnostics.forget(document)),
    workspace.onDidChangeNotebookDocument(({ notebook, contentChanges }) => {
      if (contentChanges.length > 0)
        diagnostics.changed(...notebook.getCells().map((it) => it.document));
    }),
    services.workspaces.onDidChange(() => diagnostics.allChanged()),
    languages.registerCodeActionsProvider(
      SELECTOR,
      { provideCodeActions: (document, range) => diagnostics.actions(document, range) },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  );
}
