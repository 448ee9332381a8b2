import { closeSync, openSync, readSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { LogWriter } from './log.js';
import { LENGTH, LOG, OFFSET, ReplyIndex, TIME } from './reply-index.js';
import { hashOf, logsIn, modelOf, newLogPath, placesIn, removeLog } from './reply-log.js';

export { replyKey } from './reply-log.js';

const OPEN_LOGS = 16;
/** Logs are read this many at a time. */
const READERS = 8;

export interface CachedModel {
  model: string;
  replies: number;
  bytes: number;
}

/** Replies by key. Only their places are held in memory, and the newest for a key counts. */
export class ReplyCache {
  private readonly index = new ReplyIndex();
  private readonly logs: string[] = [];
  private readonly writers = new Map<string, { writer: LogWriter; log: number; size: number }>();
  private readonly descriptors = new Map<number, number>();

  private constructor(private readonly folder: string) {}

  /** What an untrusted folder already holds may be forged, and is never read. */
  static async open(folder: string, { trusted = true } = {}): Promise<ReplyCache> {
    const cache = new ReplyCache(folder);
    const unread = trusted ? await logsIn(folder) : [];
    const read = async () => {
      for (let path; (path = unread.pop());) {
        cache.index.add(await placesIn(path), cache.logs.push(path) - 1);
      }
    };
    await Promise.all(Array.from({ length: READERS }, read));
    return cache;
  }

  has(key: string): boolean {
    return this.index.find(hashOf(key)) !== undefined;
  }

  get(key: string): unknown {
    const place = this.index.find(hashOf(key));
    if (!place) return undefined;
    try {
      const line = Buffer.allocUnsafe(place[LENGTH]!);
      const length = readSync(this.descriptor(place[LOG]!), line, 0, line.length, place[OFFSET]!);
      const [storedKey, , reply] = JSON.parse(line.toString('utf8', 0, length)) as unknown[];
      return storedKey === key ? reply : undefined;
    } catch {
      // A line that is damaged, or cleared meanwhile, is a reply to ask for again.
      return undefined;
    }
  }

  /** The reply is on disk when this returns. Throws a ProblemError if it cannot be. */
  put(key: string, model: string, reply: unknown): void {
    const target = this.writers.get(model) ?? this.startLog(model);
    const hash = hashOf(key);
    // Later than the reply that it replaces, even if a clock has been set back.
    const time = Math.max(Date.now(), (this.index.find(hash)?.[TIME] ?? 0) + 1);
    const line = Buffer.from(`${JSON.stringify([key, time, reply])}\n`);
    target.writer.append(line);
    this.index.add([hash, time, target.size, line.length, target.log]);
    target.size += line.length;
  }

  close(): void {
    for (const { writer } of this.writers.values()) writer.close();
    this.writers.clear();
    this.closeReaders();
  }

  private startLog(model: string) {
    const writer = new LogWriter(newLogPath(this.folder));
    const header = Buffer.from(`${JSON.stringify({ model })}\n`);
    writer.append(header);
    const target = { writer, log: this.logs.push(writer.path) - 1, size: header.length };
    this.writers.set(model, target);
    return target;
  }

  private descriptor(log: number): number {
    if (!this.descriptors.has(log)) {
      if (this.descriptors.size === OPEN_LOGS) this.closeReaders();
      this.descriptors.set(log, openSync(this.logs[log]!, 'r'));
    }
    return this.descriptors.get(log)!;
  }

  private closeReaders(): void {
    for (const descriptor of this.descriptors.values()) closeSync(descriptor);
    this.descriptors.clear();
  }
}

/** What is stored for each model, by name. */
export async function inspectCache(folder: string): Promise<CachedModel[]> {
  const models = new Map<string, { index: ReplyIndex; bytes: number }>();
  for (const path of await logsIn(folder)) {
    const model = await modelOf(path);
    const entry = models.get(model) ?? { index: new ReplyIndex(), bytes: 0 };
    entry.index.add(await placesIn(path));
    entry.bytes += (await stat(path)).size;
    models.set(model, entry);
  }
  return [...models]
    .map(([model, { index, bytes }]) => ({ model, replies: index.size, bytes }))
    .filter(({ replies }) => replies > 0)
    .sort((a, b) => (a.model < b.model ? -1 : 1));
}

/** Deletes every stored reply, or one model's, and tells what went. */
export async function clearCache(folder: string, model?: string): Promise<CachedModel[]> {
  const stored = await inspectCache(folder);
  for (const path of await logsIn(folder)) {
    if (model === undefined || model === (await modelOf(path))) await removeLog(path);
  }
  return stored.filter((each) => model === undefined || each.model === model);
}
