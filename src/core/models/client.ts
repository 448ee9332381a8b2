import { setMaxListeners } from 'node:events';
import { replyKey, type ReplyCache } from '../store/reply-cache.js';
import { loadAdapter, type Adapter } from './adapters/adapter.js';
import { CallError } from './call-error.js';
import { destinationOf, requireSetUp, type Destination } from './destination.js';
import { Embedder } from './embedder.js';
import { Generator } from './generator.js';
import { Outage, outageProblem } from './outage.js';
import { Pacer } from './pacing/pacer.js';
import { Patience } from './pacing/patience.js';
import { Refusals } from './refusals.js';
import type { Answer, Call, CallOptions, CallResult, ModelRequest, Models } from './types.js';
import type { Pacing, Reply, Transport, Usage, Wait } from './types.js';

/** How long calls in flight, which are paid for, may take to finish once the run is doomed. */
const GRACE_MS = 3000;

export const emptyUsage = (): Usage => ({
  calls: 0,
  cache_hits: 0,
  input_tokens: 0,
  output_tokens: 0,
  thinking_tokens: 0,
});

export interface ModelClientOptions {
  transport: Transport;
  cache: ReplyCache;
  pacing?: Pacing;
  signal?: AbortSignal;
  onWait?: (wait: Wait) => void;
}

interface Asking<Value> extends Pick<Call<Value>, 'model' | 'request'> {
  /** What the request has in common with those of other rows. */
  settings?: unknown;
  ask(patience: Patience): Promise<Answer<Value>>;
}

/** What is learned about the calls that share a model and settings. */
interface Kind {
  refusals: Refusals;
  patience: Patience;
}

/** One run's calls. The first failure that dooms the run rejects every call, with the same error. */
export class ModelClient implements Models {
  private readonly doom = new AbortController();
  private readonly signal: AbortSignal;
  private readonly destinations = new Map<string, Destination>();
  private readonly pacers = new Map<string, Pacer>();
  private readonly adapters = new Map<string, Promise<Adapter>>();
  private readonly generators = new Map<string, Generator>();
  private readonly embedders = new Map<string, Embedder>();
  private readonly kinds = new Map<string, Kind>();
  private readonly inFlight = new Map<string, Promise<CallResult<unknown>>>();
  private readonly digests = new WeakMap<object, string>();
  private stopping?: Promise<void>;

  constructor(private readonly options: ModelClientOptions) {
    this.signal = AbortSignal.any([this.doom.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** Rejects unless the model's provider is set up. It makes no call and loads no SDK. */
  ready(model: string): Promise<void> {
    return new Promise((resolve) =>
      resolve(requireSetUp(this.destination(model), this.options.transport)),
    );
  }

  generate(request: ModelRequest, options: CallOptions): Promise<CallResult<Reply>> {
    const { model, config, tools, schema } = request;
    const ask = async (patience: Patience) => {
      const adapter = await this.adapter(model);
      const generator = kept(this.generators, model, () => new Generator(adapter));
      return this.pacer(model).run(
        (signal) => generator.send(request, signal),
        patience,
        options.priority,
      );
    };
    return this.obtain({ model, request, settings: [config, tools, schema], ask }, options);
  }

  cached(request: ModelRequest, sample?: number): Reply | undefined {
    return this.stored({ model: request.model, request }, sample);
  }

  embed(model: string, text: string, options: CallOptions): Promise<CallResult<number[]>> {
    const ask = async (patience: Patience) => {
      const adapter = await this.adapter(model);
      const make = () => new Embedder(adapter, this.pacer(model), patience);
      return kept(this.embedders, model, make).embed(text);
    };
    return this.obtain({ model, request: { embed: text }, ask }, options);
  }

  isEmbedded(model: string, text: string): boolean {
    return this.options.cache.has(this.key({ model, request: { embed: text } }));
  }

  /** Any other request to a provider, paced, retried and cached as replies are. */
  call<Value>(call: Call<Value>, options: CallOptions): Promise<CallResult<Value>> {
    const { model, request } = call;
    const ask = async (patience: Patience) => {
      await this.ready(model);
      const send = (signal: AbortSignal) => call.send(signal, this.options.transport);
      return this.pacer(model).run(send, patience, options.priority);
    };
    return this.obtain({ model, request, ask }, options);
  }

  stored<Value>(call: Omit<Call<Value>, 'send'>, sample?: number): Value | undefined {
    return this.options.cache.get(this.key(call, sample)) as Value | undefined;
  }

  private async obtain<Value>(asking: Asking<Value>, options: CallOptions) {
    this.signal.throwIfAborted();
    const { sample, fresh, usage } = options;
    const { model, settings } = asking;
    const key = this.key(asking, sample);
    const kind = kept(this.kinds, JSON.stringify([model, settings]), () => ({
      refusals: new Refusals(model),
      patience: new Patience(this.options.pacing ?? {}),
    }));
    const value = fresh ? undefined : (this.options.cache.get(key) as Value | undefined);
    if (value !== undefined) {
      kind.refusals.prove();
      usage.cache_hits++;
      return { value };
    }
    const shared = this.inFlight.get(key) as Promise<CallResult<Value>> | undefined;
    if (shared) {
      const result = await shared;
      if ('value' in result) usage.cache_hits++;
      return result;
    }
    const result = this.pay(asking, key, kind, usage);
    this.inFlight.set(key, result);
    try {
      return await result;
    } catch (error) {
      await (this.stopping ??= this.stop(error));
      throw this.signal.reason;
    } finally {
      this.inFlight.delete(key);
    }
  }

  private async pay<Value>(
    asking: Asking<Value>,
    key: string,
    { refusals, patience }: Kind,
    usage: Usage,
  ): Promise<CallResult<Value>> {
    refusals.began();
    try {
      const { tokens, ...result } = await asking.ask(patience);
      refusals.prove();
      usage.calls++;
      usage.input_tokens += tokens?.input ?? 0;
      usage.output_tokens += tokens?.output ?? 0;
      usage.thinking_tokens += tokens?.thinking ?? 0;
      if ('value' in result) this.options.cache.put(key, asking.model, result.value);
      return result;
    } catch (error) {
      if (error instanceof Outage) throw outageProblem(this.destination(asking.model), error);
      if (!(error instanceof CallError)) throw error;
      return error.kind === 'refused'
        ? await refusals.blame(error)
        : { failure: `${error.message}.` };
    } finally {
      refusals.ended();
    }
  }

  private async stop(error: unknown): Promise<void> {
    const timer = setTimeout(() => this.doom.abort(error), GRACE_MS);
    await Promise.all([...this.pacers.values()].map((pacer) => pacer.drain()));
    clearTimeout(timer);
    // The last replies are stored before anybody hears of the end.
    await new Promise(setImmediate);
    this.doom.abort(error);
  }

  private key({ model, request }: Omit<Call<unknown>, 'send'>, sample = 0): string {
    const { address, location } = this.destination(model);
    // A long request is read once, however often its samples are looked up.
    const digest = kept(this.digests, request, () => replyKey(request));
    return replyKey([model, address, location, digest, sample]);
  }

  private destination(model: string): Destination {
    return kept(this.destinations, model, () => destinationOf(model, this.options.transport.env));
  }

  private pacer(model: string): Pacer {
    const { pacing = {}, onWait } = this.options;
    // Quotas are by model, but a limit that the user sets is for the whole run.
    const name = (pacing.qps ?? pacing.concurrency) ? '' : model;
    return kept(this.pacers, name, () => new Pacer({ pacing, onWait, signal: this.signal }));
  }

  private adapter(model: string): Promise<Adapter> {
    const { transport } = this.options;
    return kept(this.adapters, model, () => loadAdapter(this.destination(model), transport));
  }
}

function kept<Key, Value>(
  map: Pick<Map<Key, Value>, 'has' | 'get'> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}
