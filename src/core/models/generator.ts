import { problemError } from '../problem.js';
import type { Adapter, Generated } from './adapters/adapter.js';
import { CallError } from './call-error.js';
import type { Answer, ModelRequest, Reply } from './types.js';

const NAMES_SCHEMA = /schema|response.?(format|mime)|json.mode|structured.output|grammar/i;

/** The words by which servers refer to each setting. */
const SETTING_WORDS: Record<string, RegExp> = {
  temperature: /temperature/i,
  top_p: /top.?p\b/i,
  top_k: /top.?k\b/i,
  max_output_tokens: /max.?(output|completion)?.?tokens/i,
  seed: /\bseed\b/i,
  stop_sequences: /\bstop/i,
  presence_penalty: /penalt/i,
  frequency_penalty: /penalt/i,
  thinking_config: /think|reasoning/i,
};

/** Makes one model's replies, bound by a schema for as long as its endpoint takes one. */
export class Generator {
  private takesSchema?: boolean;

  constructor(private readonly adapter: Adapter) {}

  async send(request: ModelRequest, signal: AbortSignal): Promise<Answer<Reply>> {
    const started = performance.now();
    const answer = await this.negotiate(request, signal);
    if ('failure' in answer) return answer;
    const { value, tokens = { input: 0, output: 0, thinking: 0 } } = answer;
    const latencyMs = Math.round(performance.now() - started);
    return { value: { ...value, tokens, latencyMs }, tokens };
  }

  private async negotiate(request: ModelRequest, signal: AbortSignal): Promise<Generated> {
    const { schema, ...unbound } = request;
    if (!schema || this.takesSchema === false) return this.generate(unbound, signal);
    try {
      const answer = await this.generate(request, signal);
      this.takesSchema ??= true;
      return answer;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const isNamed = NAMES_SCHEMA.test(error.message);
      // A refusal that gives no reason may be about the schema too, until one has been taken.
      if (!isNamed && (error.kind !== 'refused' || this.takesSchema)) throw error;
      const answer = await this.generate(unbound, signal);
      this.takesSchema ??= false;
      return answer;
    }
  }

  private async generate(request: ModelRequest, signal: AbortSignal): Promise<Generated> {
    try {
      return await this.adapter.generate(request, signal);
    } catch (error) {
      if (!(error instanceof CallError) || error.kind !== 'refused') throw error;
      const { message } = error;
      const refused = Object.keys(request.config).find((key) => SETTING_WORDS[key]?.test(message));
      if (!refused) throw error;
      const advice = `Change or remove ${refused} in generation_config for ${request.model}.`;
      throw problemError('refused-setting', `${message}. ${advice}`, { subject: refused });
    }
  }
}
