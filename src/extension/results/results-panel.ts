import type { BirpcReturn } from 'birpc';
import { commands, ThemeIcon, Uri, window, type WebviewPanel } from 'vscode';
import type {
  ResultsHost,
  ResultsPage,
  Shown,
  TabName,
} from '../../../webview/results/messages.js';
import type { Wait } from '../../core/models/types.js';
import { groupTitle } from '../../core/results/run-facts.js';
import type { RunSource } from '../../core/results/types.js';
import { fileName } from '../../core/short-text.js';
import type { RunManifest } from '../../core/store/manifest.js';
import { calibrationHost } from '../calibration/calibration-host.js';
import { loadPage } from '../panels/page.js';
import { lineStart } from '../ranges.js';
import type { RunsChange, Services } from '../services.js';
import { openWholeText } from './whole-text.js';

/** The runs that this window has started, with the wait that holds each up. */
export type OwnRuns = Map<string, Wait | undefined>;

/** The host's end of the results page. It holds no rows: each request goes on to the engine. */
export class ResultsPanel {
  private readonly page: BirpcReturn<ResultsPage, ResultsHost>;
  private readonly closed = new AbortController();
  private runs: RunManifest[] = [];
  private tab?: TabName;

  constructor(
    readonly panel: WebviewPanel,
    private source: RunSource,
    private readonly ownRuns: OwnRuns,
    private readonly services: Services,
  ) {
    panel.iconPath = new ThemeIcon('graph');
    panel.onDidDispose(() => {
      this.closed.abort();
      services.engine.closeResults().catch(() => {});
    });
    this.page = loadPage(panel, services.context.extensionUri, 'results', this.host());
  }

  show(source: RunSource, tab?: TabName): void {
    this.source = source;
    this.tab = tab;
    // The engine reads the run while the page loads. The page asks again, and shows any failure.
    this.readAhead(source).catch(() => {});
    void this.page.changed.asEvent();
  }

  storeChanged({ runs }: RunsChange): void {
    const concerned = runs.length === 0 || runs.some(({ id }) => this.source.runIds.includes(id));
    if (concerned) void this.page.changed.asEvent();
  }

  /** The first rows, and then the scores, which a sort or a filter would otherwise wait for. */
  private async readAhead(source: RunSource): Promise<void> {
    const { engine } = this.services;
    await engine.resultsPage(source, {}, 0, 1);
    if (source === this.source && !this.closed.signal.aborted) await engine.resultsCounts(source);
  }

  private async shown(): Promise<Shown> {
    const { source, tab, ownRuns } = this;
    this.tab = undefined;
    const overview = await this.services.engine.resultsOverview(source);
    this.runs = overview.runs.map(({ manifest }) => manifest);
    const own = this.runs.find(({ id, status }) => status === 'running' && ownRuns.has(id));
    if (!this.closed.signal.aborted) {
      const together = new Set(this.runs.map(({ group }) => group)).size === 1;
      this.panel.title = together ? `Results: ${groupTitle(this.runs[0]!)}` : 'Results: comparison';
    }
    return { source, overview, tab, cancellable: !!own, wait: own && ownRuns.get(own.id) };
  }

  private async revealRow(position: number): Promise<void> {
    const { file, line, found } = await this.services.engine.locateResult(this.source, position);
    await this.reveal(file, line);
    if (found) return;
    const message = `The row has changed since this run. It was on line ${line} of ${fileName(file)}.`;
    window.setStatusBarMessage(message, 8000);
  }

  private async reveal(file: string, line?: number): Promise<void> {
    // A file opens in the active group, where it would cover the results.
    const other = window.tabGroups.all.find(
      ({ viewColumn }) => viewColumn !== this.panel.viewColumn,
    );
    const selection = line === undefined ? undefined : lineStart(line);
    const options = { selection, viewColumn: other?.viewColumn };
    await commands.executeCommand('vscode.open', Uri.file(file), options);
  }

  private async rerunRow(position: number): Promise<void> {
    const { source, services } = this;
    try {
      await services.engine.rerunResult(source, position, this.closed.signal);
    } finally {
      services.runChanges.fire({ root: source.root, runs: [] });
    }
  }

  private runAgain(): Thenable<unknown> {
    const { plan, request, selection } =
      this.runs.findLast(({ status }) => status !== 'done') ?? this.runs.at(-1)!;
    const again = { ...request, file: plan.file, dataset: plan.dataset, rows: selection };
    return commands.executeCommand('evalpad.run', again);
  }

  private host(): ResultsHost {
    const { engine, showProblems } = this.services;
    const action =
      <Args extends unknown[]>(act: (...args: Args) => Thenable<unknown>) =>
      async (...args: Args) =>
        void (await act(...args).then(undefined, showProblems));
    return {
      ...calibrationHost(this.services, this.panel, () => this.source),
      shown: () => this.shown(),
      page: (query, start, count) => engine.resultsPage(this.source, query, start, count),
      counts: () => engine.resultsCounts(this.source),
      detail: (position) => engine.resultDetail(this.source, position),
      requests: (run, position) => engine.resultRequests(this.source, run, position),
      compare: (sides) => engine.compareResults(this.source, sides),
      movedRows: (sides, metric, count) => engine.movedResults(this.source, sides, metric, count),
      openText: action((position, fieldId, label) =>
        openWholeText({ source: this.source, position, fieldId }, label),
      ),
      revealRow: action((position) => this.revealRow(position)),
      rerunRow: action((position) => this.rerunRow(position)),
      openFile: action((path) => this.reveal(path)),
      runAgain: action(() => this.runAgain()),
      cancel: action(() => commands.executeCommand('evalpad.cancelRun', this.source.runIds[0])),
      compareWithAnother: action(() => commands.executeCommand('evalpad.compareRuns', this.source)),
      exportRuns: action(() => commands.executeCommand('evalpad.exportRun', this.source)),
    };
  }
}
