import { createHash } from 'node:crypto';
import type { Row } from '../dataset/types.js';
import { uncachedRequests } from '../judge/judge-row.js';
import { ModelClient } from '../models/client.js';
import type { ModelRequest, Models } from '../models/types.js';
import { builtinMetrics } from '../scoring/builtins.js';
import { Store } from '../store/store.js';
import { resolveInputs, type Sources } from './inputs.js';
import type { Generation } from './outcome.js';
import { isJudged, type Candidate, type Metric, type Plan } from './plan.js';
import type { PreparedRun } from './prepare.js';
import { candidateRequest, sourcesOf } from './requests.js';
import { modelsOf } from './resources.js';

// Rules of thumb: no tokenizer is shared by all models, and replies are not written yet.
const BYTES_PER_TOKEN = 4;
const VERDICT_TOKENS = 200;
const RESPONSE_TOKENS = 300;

interface Work {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

export interface Estimate extends Work {
  /** Replies that are stored already. */
  cached: number;
  /** Present when every model that will be called has a price. */
  cost?: number;
  /** The models that will be called and have none. */
  unpriced: string[];
  /** Responses are still to be generated, or calls will be batched, so there may be fewer. */
  upperBound: boolean;
}

const requestText = ({ system = '', messages, tools }: ModelRequest) =>
  [system, ...messages.map(({ text }) => text), tools ? JSON.stringify(tools) : ''].join('');

/** Walks rows as a run would, counting the calls that the cache cannot answer. */
class WorkCounter {
  readonly byModel = new Map<string, Work>();
  cached = 0;
  upperBound = false;
  private readonly seen = new Set<string>();

  constructor(private readonly models: Models) {}

  row(plan: Plan, row: Row): void {
    const response = this.generation(plan.candidate, row);
    const baseline = this.generation(plan.baseline, row);
    const sources = sourcesOf(plan, row, { response, baseline });
    for (const metric of plan.metrics) this.metric(metric, sources);
  }

  private generation(candidate: Candidate | undefined, row: Row): Generation | undefined {
    if (!candidate) return undefined;
    if (candidate.kind === 'prompt') {
      const prepared = candidateRequest(candidate, row.cells);
      if ('reason' in prepared) return { error: prepared.reason };
      const { request } = prepared;
      const stored = this.models.cached(request);
      if (this.isNew(request)) {
        if (stored) this.cached++;
        else this.add(request.model, [requestText(request)], RESPONSE_TOKENS);
      }
      if (stored) return stored;
    }
    this.upperBound = true;
    // Of a likely length, and like no other, so that it is neither cached nor shared.
    const text = `${candidate.name} ${row.index}`.padEnd(RESPONSE_TOKENS * BYTES_PER_TOKEN, '.');
    return { text, latencyMs: 0 };
  }

  private metric(metric: Metric, sources: Sources): void {
    const resolved = resolveInputs(metric.inputs, sources);
    if (metric.kind === 'code' || 'reason' in resolved) return;
    const { values } = resolved;
    if (isJudged(metric)) {
      const requests = uncachedRequests(metric, values, this.models);
      this.cached += metric.samplingCount - requests.length;
      if (requests.length > 0 && this.isNew(requests)) {
        this.add(metric.judge, requests.map(requestText), VERDICT_TOKENS);
      }
      return;
    }
    const builtin = builtinMetrics.get(metric.metric);
    if (builtin?.kind !== 'remote') return;
    const model = builtin.model(metric.options);
    const texts = builtin.uncached(values, metric.options, this.models);
    this.add(
      model,
      texts.filter((text) => this.isNew([model, text])),
      0,
    );
    this.upperBound ||= texts.length > 0;
  }

  /** Rows that ask the very same thing share one call. */
  private isNew(asked: unknown): boolean {
    const key = createHash('sha1').update(JSON.stringify(asked)).digest('base64');
    return this.seen.size < this.seen.add(key).size;
  }

  private add(model: string, texts: string[], outputTokens: number): void {
    for (const text of texts) {
      const work = this.byModel.get(model) ?? { calls: 0, inputTokens: 0, outputTokens: 0 };
      work.calls++;
      work.inputTokens += Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
      work.outputTokens += outputTokens;
      this.byModel.set(model, work);
    }
  }
}

export async function countWork(prepared: PreparedRun): Promise<WorkCounter> {
  const { plans, request, context } = prepared;
  const store = new Store(context.workspace);
  const callsNone = modelsOf(plans).length === 0;
  const cache = await store.openCache({ empty: request.noCache || callsNone });
  const counter = new WorkCounter(new ModelClient({ transport: context.transport, cache }));
  if (callsNone) return counter;
  try {
    for await (const rows of prepared.rows()) {
      context.signal.throwIfAborted();
      for (const row of rows) for (const plan of plans) counter.row(plan, row);
    }
    return counter;
  } finally {
    cache.close();
  }
}

/** What running would add to the bill. It makes no call. */
export async function estimateRun(prepared: PreparedRun): Promise<Estimate> {
  const { byModel, cached, upperBound } = await countWork(prepared);
  const { prices = {} } = prepared.context.workspace.settings;
  const unpriced = [...byModel.keys()].filter((model) => !prices[model]);
  const work: Work = { calls: 0, inputTokens: 0, outputTokens: 0 };
  const estimate: Estimate = { ...work, cached, unpriced, upperBound };
  let cost = 0;
  for (const [model, { calls, inputTokens, outputTokens }] of byModel) {
    estimate.calls += calls;
    estimate.inputTokens += inputTokens;
    estimate.outputTokens += outputTokens;
    const { input = NaN, output = NaN } = prices[model] ?? {};
    cost += (inputTokens * input + outputTokens * output) / 1e6;
  }
  return byModel.size > 0 && !Number.isNaN(cost) ? { ...estimate, cost } : estimate;
}
