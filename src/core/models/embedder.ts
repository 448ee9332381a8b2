import type { Adapter } from './adapters/adapter.js';
import { CallError } from './call-error.js';
import type { Pacer } from './pacing/pacer.js';
import type { Patience } from './pacing/patience.js';
import type { Answer } from './types.js';

/** Well under the tokens that any provider takes in one request. */
const BATCH_CHARACTERS = 40_000;

interface Asked {
  text: string;
  resolve(answer: Answer<number[]>): void;
  reject(error: unknown): void;
}

/** Gathers the texts that are asked for in one turn of the event loop into batches. */
export class Embedder {
  private batch: Asked[] = [];
  private characters = 0;

  constructor(
    private readonly adapter: Adapter,
    private readonly pacer: Pacer,
    private readonly patience: Patience,
  ) {}

  embed(text: string): Promise<Answer<number[]>> {
    const isFull = this.batch.length === this.adapter.batchSize;
    if (isFull || this.characters + text.length > BATCH_CHARACTERS) this.flush();
    if (this.batch.length === 0) setImmediate(() => this.flush());
    this.characters += text.length;
    return new Promise((resolve, reject) => this.batch.push({ text, resolve, reject }));
  }

  private flush(): void {
    if (this.batch.length > 0) void this.send(this.batch);
    this.batch = [];
    this.characters = 0;
  }

  /** A batch that is refused is halved, and its halves go first, to find the text at fault soon. */
  private async send(batch: Asked[], depth = 0): Promise<void> {
    const texts = batch.map(({ text }) => text);
    try {
      const answer = await this.pacer.run(
        (signal) => this.adapter.embed(texts, signal),
        this.patience,
        depth,
      );
      const vectors = 'value' in answer ? answer.value : [];
      if (vectors.length !== batch.length || !vectors.every((vector) => vector?.length > 0)) {
        throw new CallError('refused', 'The answer does not hold one embedding for each text');
      }
      // Providers count tokens by the batch, so its first text carries them.
      batch.forEach((asked, index) =>
        asked.resolve({ value: vectors[index]!, tokens: index === 0 ? answer.tokens : undefined }),
      );
    } catch (error) {
      const mayBeOneText = error instanceof CallError && ['alone', 'refused'].includes(error.kind);
      if (!mayBeOneText || batch.length === 1) return batch.forEach((asked) => asked.reject(error));
      const half = batch.length >> 1;
      for (const part of [batch.slice(0, half), batch.slice(half)]) void this.send(part, depth + 1);
    }
  }
}
