import { isInteger, isSafeNumber, LosslessNumber } from 'lossless-json';
import type { Cells } from '../dataset/types.js';
import { fileKind } from '../files/kinds.js';
import { unscored, type Generation, type Outcome } from './outcome.js';
import type { Answer, Call, Launch } from './user-code/messages.js';
import { UserProcess } from './user-code/process.js';

const METRIC_TIMEOUT_MS = 30_000;
const CANDIDATE_TIMEOUT_MS = 300_000;
const DEFAULT_CONCURRENCY = 32;
// Enough to keep the process busy between messages, and little enough to bound its memory.
const MAX_SENT_ROWS = 2000;
const MAX_MESSAGE_LENGTH = 4_000_000;

interface Options {
  /** For each row, unless the file exports a `timeout`. */
  timeoutMs?: number;
  /** How many rows an async function works on at once. */
  concurrency?: number;
  signal?: AbortSignal;
}

interface Job {
  id: number;
  wants: Call['wants'];
  cells: Cells;
  resolve(answer: Answer): void;
  reject(reason: unknown): void;
}

/** An integer too long for a number becomes text, so that two ids never compare equal by rounding. */
function plainValue(_key: string, value: unknown): unknown {
  if (!(value instanceof LosslessNumber)) return value;
  return isInteger(value.value) && !isSafeNumber(value.value) ? value.value : Number(value.value);
}

/**
 * The user's metric or candidate, loaded afresh in a process of its own. A fault in it costs one
 * row. Calls reject only once the run is cancelled or closed, or if the file does not load.
 */
export class UserCode {
  private readonly launch: Launch;
  private readonly signal?: AbortSignal;
  private readonly sent = new Map<number, Job>();
  /** A stack of what is next, refilled from `arrived`: shifting a long array is slow. */
  private next: Job[] = [];
  private arrived: Job[] = [];
  private process?: UserProcess;
  private lastId = 0;
  /** After a crash, this many rows go one at a time, to find the one that caused it. */
  private suspects = 0;
  private scheduled = false;
  private stopped?: Error;

  constructor(file: string, { timeoutMs, concurrency, signal }: Options = {}) {
    const isCandidate = fileKind(file) === 'code-candidate';
    this.launch = {
      file,
      parentPid: process.pid,
      timeoutMs: timeoutMs ?? (isCandidate ? CANDIDATE_TIMEOUT_MS : METRIC_TIMEOUT_MS),
      concurrency: concurrency ?? DEFAULT_CONCURRENCY,
    };
    this.signal = signal;
    signal?.addEventListener('abort', this.onAbort);
    if (signal?.aborted) this.onAbort();
  }

  /** Loads the file, or throws a ProblemError that says where it is broken. */
  async ready(): Promise<void> {
    if (this.stopped) throw this.stopped;
    this.process ??= new UserProcess(this.launch, {
      onAnswers: (answers) => this.settle(answers),
      onDeath: (reason) => this.recover(reason),
    });
    try {
      await this.process.loaded;
    } catch (error) {
      throw this.stop(error as Error);
    }
  }

  async score(cells: Cells): Promise<Outcome> {
    const answer = await this.call('score', cells);
    return 'error' in answer ? unscored(answer.error) : (answer.value as Outcome);
  }

  async respond(cells: Cells): Promise<Generation> {
    const answer = await this.call('response', cells);
    return 'error' in answer ? answer : (answer.value as Generation);
  }

  close(): void {
    this.stop(new Error('The run has ended.'));
  }

  private readonly onAbort = () => void this.stop(this.signal?.reason as Error);

  private stop(reason: Error): Error {
    this.stopped ??= reason;
    this.signal?.removeEventListener('abort', this.onAbort);
    this.process?.kill();
    for (const job of [...this.sent.values(), ...this.next.splice(0), ...this.arrived.splice(0)]) {
      job.reject(this.stopped);
    }
    this.sent.clear();
    return this.stopped;
  }

  private call(wants: Call['wants'], cells: Cells): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.stopped) throw this.stopped;
      this.arrived.push({ id: ++this.lastId, wants, cells, resolve, reject });
      this.schedule();
    });
  }

  /** Rows that arrive in one turn of the event loop travel in one message. */
  private schedule(): void {
    if (this.scheduled || this.next.length + this.arrived.length === 0) return;
    this.scheduled = true;
    const dispatch = () => {
      this.scheduled = false;
      const target = this.process;
      // A failure to load has already rejected every job.
      this.ready().then(
        () => (target === this.process ? this.send() : this.schedule()),
        () => {},
      );
    };
    setImmediate(dispatch);
  }

  private send(): void {
    const calls: Call[] = [];
    const room = this.suspects > 0 ? 1 : MAX_SENT_ROWS;
    for (let length = 0; this.sent.size < room && length < MAX_MESSAGE_LENGTH;) {
      if (this.next.length === 0) this.next = this.arrived.splice(0).reverse();
      const job = this.next.pop();
      if (!job) break;
      const row = JSON.stringify(job.cells, plainValue);
      this.sent.set(job.id, job);
      calls.push({ id: job.id, wants: job.wants, row });
      length += row.length;
    }
    if (calls.length > 0) this.process?.send(calls);
  }

  private settle(answers: [number, Answer][]): void {
    for (const [id, answer] of answers) {
      this.sent.get(id)?.resolve(answer);
      if (this.sent.delete(id) && this.suspects > 0) this.suspects--;
    }
    this.schedule();
  }

  private recover(reason: string): void {
    const lost = [...this.sent.values()];
    this.sent.clear();
    this.process = undefined;
    if (lost.length === 1) lost.pop()?.resolve({ error: reason });
    // Rows start in order, so the cause is among the first that have no answer.
    this.suspects = Math.min(lost.length, 2 * this.launch.concurrency);
    this.next.push(...lost.reverse());
    this.schedule();
  }
}
