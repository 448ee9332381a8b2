import type PQueue from 'p-queue';
import type { Row } from '../dataset/types.js';
import type { CallOptions } from '../models/types.js';
import type { ResumeLog } from '../store/resume-log.js';
import { rowForCode } from './inputs.js';
import type { Generation } from './outcome.js';
import type { Candidate, CodeCandidate, Plan, PromptCandidate } from './plan.js';
import { candidateRequest } from './requests.js';
import type { Resources } from './resources.js';

/** Gets responses from prompts and from the user's application. */
export class Responder {
  private constructor(
    private readonly resources: Resources,
    private readonly resume?: ResumeLog,
    /** Holds the user's application to `qps`; the model client paces prompts itself. */
    private readonly limiter?: PQueue,
  ) {}

  static async open(plans: Plan[], resources: Resources, resume?: ResumeLog): Promise<Responder> {
    const qps = plans[0]?.pacing.qps;
    if (qps === undefined) return new Responder(resources, resume);
    const { default: Queue } = await import('p-queue');
    return new Responder(resources, resume, new Queue({ interval: 1000 / qps, intervalCap: 1 }));
  }

  respond(candidate: Candidate, row: Row, call: CallOptions): Promise<Generation> {
    return candidate.kind === 'prompt'
      ? this.fromPrompt(candidate, row, call)
      : this.fromCode(candidate, row, call);
  }

  private async fromPrompt(candidate: PromptCandidate, row: Row, call: CallOptions) {
    const prepared = candidateRequest(candidate, row.cells);
    if ('reason' in prepared) return { error: prepared.reason };
    const result = await this.resources.models.generate(prepared.request, call);
    return 'failure' in result ? { error: result.failure } : result.value;
  }

  private async fromCode(candidate: CodeCandidate, row: Row, call: CallOptions) {
    const { resources, resume, limiter } = this;
    const kept = call.fresh ? undefined : resume?.get(candidate, row.index);
    if (kept) return kept;
    const cells = rowForCode(candidate.inputs, { cells: row.cells });
    const respond = () => resources.userCode(candidate.file).respond(cells);
    const generation = await (limiter?.add(respond, { signal: resources.signal }) ?? respond());
    if (!('error' in generation)) resume?.set(candidate, row.index, generation);
    return generation;
  }
}
