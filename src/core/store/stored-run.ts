import { cellText } from '../dataset/cells.js';
import type { Row } from '../dataset/types.js';
import type { Outcome, RowResult } from '../run/outcome.js';
import { Summariser } from '../stats/summary.js';
import { LineIndex } from './line-index.js';
import { forEachLine, LogWriter, readLog } from './log.js';
import type { RunManifest } from './manifest.js';
import { parseBriefs, parseResult, resultLine, resultPosition } from './result-line.js';
import type { RunFolder } from './run-folder.js';
import { missingRows, parseRow, readSnapshot } from './snapshot.js';

export interface Entry {
  row: Row;
  /** Absent for a row that the run did not reach. */
  result?: RowResult;
}

/** Reads one run, finished or not, holding only where its lines are. */
export class StoredRun {
  private readonly rowIndex: LineIndex;
  private readonly resultIndex: LineIndex;

  constructor(
    private readonly folder: RunFolder,
    private readonly snapshot: string,
    public manifest: RunManifest,
  ) {
    let next = 0;
    this.rowIndex = new LineIndex(snapshot, manifest.rowCount, () => next++);
    this.resultIndex = new LineIndex(folder.resultsPath, manifest.rowCount, resultPosition);
  }

  /** Catches up with the run's writer, and says whether anything changed. */
  async refresh(): Promise<boolean> {
    const before = JSON.stringify(this.manifest);
    // The manifest is read first, so that a run which says it is done has all its results.
    const manifest = await this.folder.readManifest();
    const grew = await this.resultIndex.update();
    // A killed process left its manifest a moment behind its results.
    this.manifest = manifest.status === 'interrupted' ? await this.recount(manifest) : manifest;
    return grew || JSON.stringify(this.manifest) !== before;
  }

  /**
   * Visits each row's outcomes, without explanations or samples, as of the last refresh. Pass what
   * it returns as `since` to visit only newer ones; a row that was run again comes again.
   */
  async briefs(visit: (position: number, outcomes: Outcome[]) => void, since = 0): Promise<number> {
    const until = this.resultIndex.size;
    for await (const { bytes, offset } of readLog(this.folder.resultsPath, since)) {
      if (offset >= until) break;
      forEachLine(bytes, (start, end) => {
        const position = resultPosition(bytes, start, end);
        if (position === undefined || offset + start >= until) return;
        if (this.resultIndex.isLatest(position, offset + start)) {
          visit(position, parseBriefs(bytes, start));
        }
      });
    }
    return until;
  }

  async rows(positions: readonly number[]): Promise<Row[]> {
    if (this.rowIndex.size === 0) await this.rowIndex.update();
    return (await this.rowIndex.lines(positions)).map((text) => {
      if (text === undefined) throw missingRows(this.snapshot);
      return parseRow(text);
    });
  }

  async results(positions: readonly number[]): Promise<(RowResult | undefined)[]> {
    const lines = await this.resultIndex.lines(positions);
    return lines.map((text) => (text === undefined ? undefined : parseResult(text)));
  }

  /** Every row with its result, in dataset order. */
  async *entries(): AsyncGenerator<Entry[]> {
    let position = 0;
    for await (const rows of readSnapshot(this.snapshot, this.manifest.rowCount)) {
      const results = await this.results(rows.map(() => position++));
      yield rows.map((row, i) => ({ row, result: results[i] }));
    }
  }

  /** The positions, ascending, whose cells, responses, explanations or errors hold the text. */
  async search(text: string): Promise<number[]> {
    const pattern = (literal: string) => new RegExp(literal.replace(/[^\w\s]/g, escape), 'i');
    const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    const wanted = pattern(text);
    // Most lines are ruled out as stored, and only the others are parsed.
    const stored = pattern(JSON.stringify(text).slice(1, -1));
    const found = new Set<number>();

    let position = 0;
    for await (const { bytes } of readLog(this.snapshot)) {
      forEachLine(bytes, (start, end) => {
        const line = bytes.toString('utf8', start, end);
        const cells = stored.test(line) ? Object.values(parseRow(line).cells) : [];
        if (cells.some((cell) => wanted.test(cellText(cell)))) found.add(position);
        position++;
      });
    }
    for await (const { bytes, offset } of readLog(this.folder.resultsPath)) {
      forEachLine(bytes, (start, end) => {
        const line = bytes.toString('utf8', start, end);
        const position = stored.test(line) ? resultPosition(bytes, start, end) : undefined;
        if (position === undefined || !this.resultIndex.isLatest(position, offset + start)) return;
        if (textsOf(parseResult(line)).some((part) => wanted.test(part))) found.add(position);
      });
    }
    return [...found].sort((a, b) => a - b);
  }

  /** Replaces one row's result in a run that has stopped. */
  async amend(result: RowResult, changes: Partial<RunManifest>): Promise<void> {
    const log = new LogWriter(this.folder.resultsPath);
    try {
      // The leading newline closes any torn line.
      log.append(`\n${resultLine(result)}`);
    } finally {
      log.close();
    }
    await this.refresh();
    this.manifest = await this.recount({ ...this.manifest, ...changes });
    await this.folder.writeManifest(this.manifest);
  }

  private async recount(manifest: RunManifest): Promise<RunManifest> {
    const summarisers = manifest.plan.metrics.map((metric) => new Summariser(metric));
    let finishedRows = 0;
    await this.briefs((_position, outcomes) => {
      finishedRows++;
      outcomes.forEach((outcome, i) => summarisers[i]?.add(outcome));
    });
    return { ...manifest, finishedRows, summaries: summarisers.map((each) => each.summary()) };
  }
}

function textsOf({ outcomes, response, baseline }: RowResult): string[] {
  const generated = [response, baseline].map((it) => it && ('error' in it ? it.error : it.text));
  const judged = outcomes.flatMap((outcome) => [
    outcome.explanation,
    outcome.status === 'unscored' ? outcome.reason : undefined,
    ...(outcome.samples ?? []).map((sample) => sample.explanation ?? sample.raw),
  ]);
  return [...generated, ...judged].filter((text) => text !== undefined);
}
