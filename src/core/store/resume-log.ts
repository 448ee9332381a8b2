import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Generation } from '../run/outcome.js';
import type { Candidate, CodeCandidate, Plan } from '../run/plan.js';
import { replyKey, type ReplyCache } from './reply-cache.js';
import type { Store } from './store.js';

const keyOf = ({ inputs }: CodeCandidate, rowIndex: number) => replyKey([inputs, rowIndex]);

/**
 * Responses from the user's application, kept only until a run over the same rows finishes. What
 * that code imports or calls can change unseen, so they do not go in the lasting cache.
 */
export class ResumeLog {
  private readonly byFile = new Map<string, { folder: string; cache: ReplyCache }>();

  static async open(store: Store, plans: Plan[], fingerprint: string): Promise<ResumeLog> {
    const resume = new ResumeLog();
    const candidates = plans.flatMap<Candidate | undefined>((it) => [it.candidate, it.baseline]);
    for (const file of new Set(candidates.flatMap((it) => (it?.kind === 'code' ? it.file : [])))) {
      const name = replyKey([file, await readFile(file, 'base64'), fingerprint]);
      const folder = join(store.folder, 'unfinished', name);
      resume.byFile.set(file, { folder, cache: await store.openCache({ folder }) });
    }
    return resume;
  }

  get(candidate: CodeCandidate, rowIndex: number): Generation | undefined {
    const cache = this.byFile.get(candidate.file)?.cache;
    return cache?.get(keyOf(candidate, rowIndex)) as Generation | undefined;
  }

  set(candidate: CodeCandidate, rowIndex: number, generation: Generation): void {
    const cache = this.byFile.get(candidate.file)?.cache;
    cache?.put(keyOf(candidate, rowIndex), candidate.name, generation);
  }

  async close({ finished }: { finished: boolean }): Promise<void> {
    for (const { folder, cache } of this.byFile.values()) {
      cache.close();
      if (finished) await rm(folder, { recursive: true, force: true });
    }
  }
}
