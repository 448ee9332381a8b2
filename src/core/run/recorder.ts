import { randomBytes } from 'node:crypto';
import { emptyUsage } from '../models/client.js';
import { Moments } from '../stats/moments.js';
import { Summariser } from '../stats/summary.js';
import { LogWriter } from '../store/log.js';
import type { RunManifest } from '../store/manifest.js';
import { resultLine } from '../store/result-line.js';
import type { RunFolder } from '../store/run-folder.js';
import type { Store } from '../store/store.js';
import type { RowResult } from './outcome.js';

type Start = Omit<RunManifest, 'status' | 'pid' | 'finishedRows' | 'summaries' | 'usage'>;

/** Such as `20270102-143229-9f3c01`: it sorts by time, and its end alone names it well enough. */
export function newRunId(startedAt: string): string {
  const stamp = startedAt.slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${stamp}-${randomBytes(3).toString('hex')}`;
}

/** Writes one run to the store as its rows finish. */
export class Recorder {
  readonly usage = emptyUsage();
  private readonly folder: RunFolder;
  private readonly log: LogWriter;
  private readonly summarisers: Summariser[];
  private readonly latency = new Moments();
  private readonly outputTokens = new Moments();
  private unwritten: string[] = [];
  private finishedRows = 0;

  constructor(
    store: Store,
    private readonly start: Start,
  ) {
    this.folder = store.runFolder(start.id);
    this.log = new LogWriter(this.folder.resultsPath);
    this.summarisers = start.plan.metrics.map((metric) => new Summariser(metric));
  }

  add(result: RowResult): void {
    const { outcomes, response } = result;
    this.finishedRows++;
    this.unwritten.push(resultLine(result));
    outcomes.forEach((outcome, i) => this.summarisers[i]?.add(outcome));
    if (!response || 'error' in response) return;
    this.latency.add(response.latencyMs);
    if (response.tokens) this.outputTokens.add(response.tokens.output);
  }

  /** Results can wait for this, since the replies behind them were stored on arrival. */
  flush(): void {
    if (this.unwritten.length > 0) this.log.append(this.unwritten.join(''));
    this.unwritten = [];
  }

  manifest(changes?: Partial<RunManifest>): RunManifest {
    const { count: responses, mean: meanLatencyMs } = this.latency;
    const meanOutputTokens = this.outputTokens.mean;
    return {
      ...this.start,
      status: 'running',
      pid: process.pid,
      finishedRows: this.finishedRows,
      summaries: this.summarisers.map((summariser) => summariser.summary()),
      usage: { ...this.usage },
      ...(meanLatencyMs !== null && { generation: { responses, meanLatencyMs, meanOutputTokens } }),
      ...changes,
    };
  }

  async save(changes?: Partial<RunManifest>): Promise<RunManifest> {
    this.flush();
    const manifest = this.manifest(changes);
    await this.folder.writeManifest(manifest);
    return manifest;
  }

  close(): void {
    this.log.close();
  }
}
