// Brings the service's results in as an ordinary run. Their order is not documented, so each is
// matched to its rows by the text that was scored.
import { randomUUID } from 'node:crypto';
import { closeSync, createWriteStream, openSync, readSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Cells } from '../../dataset/types.js';
import { offScaleReason } from '../../report/format.js';
import type { RunContext } from '../../run/context.js';
import { boundsOf, isOnScale } from '../../run/grading.js';
import { CHOICES, unscored, type Choice, type Outcome } from '../../run/outcome.js';
import { isJudged, type Metric } from '../../run/plan.js';
import { Recorder } from '../../run/recorder.js';
import { forEachLine, readLog } from '../../store/log.js';
import { readSnapshot, SnapshotWriter } from '../../store/snapshot.js';
import { CloudClient } from '../client.js';
import type { TaskEnd } from '../follow.js';
import { Jobs, type EvaluationJob } from '../jobs.js';
import { Storage } from '../storage.js';
import { JOB_ROWS } from './draft.js';
import { Instances } from './metrics.js';

interface Verdict {
  score?: unknown;
  pairwiseChoice?: Choice;
  explanation?: string;
}

/** A result wraps its verdict in keys that depend on the metric. A task has only one metric. */
function verdictsIn(value: unknown): Verdict[] {
  if (typeof value !== 'object' || value === null) return [];
  const isVerdict = ['score', 'pairwiseChoice', 'explanation'].some((key) => key in value);
  return isVerdict ? [value] : Object.values(value).flatMap(verdictsIn);
}

function outcomeOf(metric: Metric, results: unknown): Outcome {
  const [verdict = {}, other] = verdictsIn(results);
  if (other) return unscored('Vertex AI gave several verdicts for this row.');
  const { score, pairwiseChoice: choice, explanation } = verdict;
  const refused = (reason: string) => ({ ...unscored(reason), explanation });
  if (metric.kind === 'pairwise') {
    const isChoice = choice && CHOICES.includes(choice);
    return isChoice
      ? { status: 'chosen', choice, explanation }
      : refused('Vertex AI gave no choice.');
  }
  if (typeof score !== 'number') return refused('Vertex AI gave no score.');
  const { scale } = metric;
  if (!scale || isOnScale(score, scale)) return { status: 'scored', score, explanation };
  // The service may have averaged its samples.
  const [min, max] = boundsOf(scale);
  return isJudged(metric) && metric.samplingCount > 1 && score > min && score < max
    ? { status: 'scored', score, explanation }
    : refused(offScaleReason(score, scale));
}

/** One metric's results, on the disk. Only where each line is stays in memory. */
class Results {
  private readonly instances: Instances;
  private readonly places = new Map<string, [offset: number, length: number]>();
  private descriptor?: number;
  private failure = 'Vertex AI returned no result for this row.';

  constructor(
    private readonly metric: Metric,
    private readonly path: string,
  ) {
    this.instances = new Instances(metric);
  }

  async load(end: TaskEnd | undefined, storage: Storage): Promise<void> {
    if (!end || 'failure' in end)
      return void (this.failure = end?.failure ?? 'It was not started.');
    const folder = end.output.replace(/\/*$/, '/');
    const uris = (await storage.list(folder)).filter((it) => /\/evaluation_results[^/]*$/.test(it));
    if (uris.length === 0) return void (this.failure = `There are no results in ${folder}.`);
    await pipeline(async function* () {
      for (const uri of uris) {
        yield* storage.download(uri);
        yield '\n';
      }
    }, createWriteStream(this.path));
    for await (const { bytes, offset } of readLog(this.path)) {
      forEachLine(bytes, (start, end) => {
        const result = this.parse(bytes.toString('utf8', start, end));
        if (!result || (result.outcome.status === 'unscored' && this.places.has(result.key)))
          return;
        this.places.set(result.key, [offset + start, end - start]);
      });
    }
    this.descriptor = openSync(this.path, 'r');
  }

  outcome(cells: Cells): Outcome {
    const found = this.instances.of(cells);
    if ('reason' in found) return unscored(found.reason);
    const place = this.places.get(this.instances.key(found.instance));
    if (!place) return unscored(this.failure);
    const line = Buffer.alloc(place[1]);
    readSync(this.descriptor!, line, 0, line.length, place[0]);
    return this.parse(line.toString())!.outcome;
  }

  async close(): Promise<void> {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    await rm(this.path, { force: true });
  }

  /** A line that names no instance belongs to no row, and that row is then said to have no result. */
  private parse(line: string): { key: string; outcome: Outcome } | undefined {
    try {
      const { jsonInstance, evaluationResults } = JSON.parse(line) as Record<string, string>;
      const key = this.instances.key(JSON.parse(jsonInstance!) as Record<string, unknown>);
      return { key, outcome: outcomeOf(this.metric, evaluationResults) };
    } catch {
      return undefined;
    }
  }
}

/** The run appears whole or not at all, so a fetch that is cut short can simply be made again. */
export async function recordResults(job: EvaluationJob, ends: TaskEnd[], context: RunContext) {
  const { id, startedAt, run, tasks } = job;
  const jobs = new Jobs(context.workspace);
  const storage = new Storage(new CloudClient(context, tasks.find((it) => 'name' in it)?.name));
  const all = run.plan.metrics.map(
    (it) => new Results(it, jobs.path(id, `${randomUUID()}.partial`)),
  );
  const snapshot = new SnapshotWriter(jobs.store.rowsFolder);
  const recorder = new Recorder(jobs.store, {
    ...run,
    id,
    group: id,
    startedAt,
    scoredOnVertex: true,
  });
  try {
    for (const [i, results] of all.entries()) await results.load(ends[i], storage);
    let position = 0;
    for await (const rows of readSnapshot(jobs.path(id, JOB_ROWS), run.rowCount)) {
      context.signal.throwIfAborted();
      snapshot.add(rows);
      for (const { cells } of rows) {
        recorder.add({ position: position++, outcomes: all.map((it) => it.outcome(cells)) });
      }
      recorder.flush();
    }
    const fingerprint = await snapshot.keep();
    await recorder.save({ status: 'done', endedAt: new Date().toISOString(), fingerprint });
  } finally {
    recorder.close();
    await Promise.all([snapshot, ...all].map((each) => each.close()));
  }
}
