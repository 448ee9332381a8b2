import { setMaxListeners } from 'node:events';
import { ModelClient } from '../models/client.js';
import type { Wait } from '../models/types.js';
import { builtinMetrics } from '../scoring/builtins.js';
import { Store } from '../store/store.js';
import type { RunContext } from './context.js';
import { isJudged, type Candidate, type Metric, type Plan } from './plan.js';
import type { UserCode } from './user-code.js';
import { problemError } from '../problem.js';

const definitionsOf = ({ candidate, baseline, metrics }: Plan): (Candidate | Metric)[] =>
  [candidate, baseline, ...metrics].filter((definition) => definition !== undefined);

/** The model that a candidate or a metric calls, if any. */
function modelOf(definition: Candidate | Metric): string | undefined {
  if (definition.kind === 'prompt') return definition.model;
  if (definition.kind === 'code') return undefined;
  if (isJudged(definition)) return definition.judge;
  const builtin = builtinMetrics.get(definition.metric);
  return builtin?.kind === 'remote' ? builtin.model(definition.options) : undefined;
}

export const modelsOf = (plans: Plan[]): string[] => [
  ...new Set(plans.flatMap(definitionsOf).flatMap((definition) => modelOf(definition) ?? [])),
];

/** The models and the user's code that some plans need. Whatever they do not need is never loaded. */
export class Resources {
  private readonly ending = new AbortController();
  private readonly code = new Map<string, UserCode>();
  private readonly closers: (() => void)[] = [];
  private client?: ModelClient;
  /** Aborted when the work is cancelled or over, which ends every call still in flight. */
  readonly signal: AbortSignal;

  private constructor(signal: AbortSignal) {
    this.signal = AbortSignal.any([signal, this.ending.signal]);
    setMaxListeners(0, this.signal);
  }

  /** Lends the resources to some work, and releases them however it ends. */
  static async use<Result>(
    plans: Plan[],
    context: RunContext,
    work: (resources: Resources) => Promise<Result>,
    onWait?: (wait: Wait) => void,
  ): Promise<Result> {
    const resources = new Resources(context.signal);
    try {
      await resources.open(plans, context, onWait);
      return await work(resources);
    } finally {
      resources.stop();
      for (const close of resources.closers) close();
    }
  }

  stop(): void {
    this.ending.abort();
  }

  get models(): ModelClient {
    if (!this.client) throw new Error('These plans call no model.');
    return this.client;
  }

  userCode(file: string): UserCode {
    return this.code.get(file) as UserCode;
  }

  /** Throws where a file of the user's does not load. */
  async loadUserCode(): Promise<void> {
    await Promise.all([...this.code.values()].map((code) => code.ready()));
  }

  private async open(plans: Plan[], context: RunContext, onWait?: (wait: Wait) => void) {
    const { signal } = this;
    const { workspace, transport } = context;
    const pacing = plans[0]?.pacing ?? {};
    const callsModels = modelsOf(plans).length > 0;
    const files = plans.flatMap(definitionsOf).flatMap((it) => (it.kind === 'code' ? it.file : []));
    // The checker says this too, but a stored plan comes here without passing it.
    if (!workspace.trusted && (callsModels || files.length > 0)) {
      throw problemError('untrusted', 'Trust this workspace to call models or run its code.');
    }
    if (callsModels) {
      const cache = await new Store(workspace).openCache();
      this.closers.push(() => cache.close());
      this.client = new ModelClient({ transport, cache, pacing, signal, onWait });
    }
    for (const file of new Set(files)) {
      const { UserCode } = await import('./user-code.js');
      const code = new UserCode(file, { signal, concurrency: pacing.concurrency });
      this.closers.push(() => code.close());
      this.code.set(file, code);
    }
  }
}
