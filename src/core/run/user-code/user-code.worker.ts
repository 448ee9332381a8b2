// The process in which the user's metric or candidate runs.
import { AsyncLocalStorage } from 'node:async_hooks';
import { register } from 'node:module';
import { basename, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { createContext, Script } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { TICK_MS, tooSlow, type Answer, type Call, type Launch, type Report } from './messages.js';
import { placeIn } from './place.js';
import { generationOf, outcomeOf } from './returns.js';

type UserFunction = (row: unknown) => unknown;

interface Exports {
  default?: unknown;
  timeout?: unknown;
}

/** Rows are started for this long before answers are sent and timers get a turn. */
const SLICE_MS = 10;

const launch = JSON.parse(process.argv[2] ?? '') as Launch;
const send = process.send!.bind(process) as (report: Report, sent?: () => void) => void;
const exit = process.exit.bind(process);
// An application that finds `send` takes its parent for a process manager.
process.send = undefined;

const currentCall = new AsyncLocalStorage<number>();
const waiting: Call[] = [];
/** The milliseconds for which each started row has been awaited. */
const running = new Map<number, number>();
const answers: [number, Answer][] = [];
let onAnswer = () => {};

function endWithParent(): void {
  process.on('disconnect', () => exit());
  // Ctrl+C reaches the whole process group, and is the parent's to act on.
  process.on('SIGINT', () => {});
  // A busy main thread would never hear of the disconnection.
  const watch = `setInterval(() => {
    try {
      process.kill(${launch.parentPid}, 0);
      if (process.ppid === ${process.ppid}) return;
    } catch {}
    process.kill(process.pid, 'SIGKILL');
  }, 250)`;
  new Worker(watch, { eval: true, execArgv: [] }).unref();
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return typeof error === 'string' ? error : inspect(error);
  return error.name === 'Error' && error.message ? error.message : String(error);
}

function answer(id: number | undefined, result: Answer): boolean {
  if (id === undefined || !running.delete(id)) return false;
  answers.push([id, result]);
  onAnswer();
  return true;
}

function fail(id: number | undefined, error: unknown): boolean {
  const place = error instanceof Error ? placeIn(error.stack ?? '', launch.file) : undefined;
  const where = place ? ` (${basename(place.file)}:${place.line})` : '';
  return answer(id, { error: describe(error) + where });
}

function start(run: UserFunction, { id, wants, row }: Call): void {
  const startedAt = performance.now();
  const finish = (value: unknown) =>
    answer(
      id,
      wants === 'score' ? outcomeOf(value) : generationOf(value, performance.now() - startedAt),
    );
  running.set(id, 0);
  try {
    const value = currentCall.run(id, run, JSON.parse(row));
    if (typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then !== 'function')
      finish(value);
    else
      Promise.resolve(value)
        .then(finish)
        .catch((error) => fail(id, error));
  } catch (error) {
    fail(id, error);
  }
}

function serve(run: UserFunction, timeoutMs: number): void {
  let latest: Call | undefined;
  let scheduled = false;
  const canStart = () => waiting.length > 0 && running.size < launch.concurrency;
  const slice = () => {
    const end = performance.now() + SLICE_MS;
    while (canStart() && performance.now() < end) start(run, (latest = waiting.shift()!));
  };
  const script = new Script('slice()');
  const context = createContext({ slice });

  const flush = () => send({ type: 'answers', answers: answers.splice(0) });
  const work = () => {
    try {
      // V8 breaks off an endless loop here, and the rows in flight carry on unharmed.
      if (canStart()) script.runInContext(context, { timeout: timeoutMs + SLICE_MS });
    } catch {
      answer(latest?.id, { error: tooSlow(timeoutMs) });
    }
    scheduled = false;
    if (answers.length > 0) flush();
    if (canStart()) schedule();
  };
  const schedule = () => {
    if (!scheduled) setImmediate(work);
    scheduled = true;
  };
  onAnswer = schedule;

  process.on('message', (calls: Call[]) => {
    waiting.push(...calls);
    schedule();
  });
  process.on('uncaughtException', (error) => {
    if (!fail(currentCall.getStore(), error)) console.error(error);
  });
  setInterval(() => {
    for (const [id, waitedMs] of running) {
      if (waitedMs < timeoutMs) running.set(id, waitedMs + TICK_MS);
      else answer(id, { error: tooSlow(timeoutMs) });
    }
    flush();
  }, TICK_MS);
  send({ type: 'loaded', timeoutMs });
}

async function load(): Promise<void> {
  register(new URL('./typescript.worker.js', import.meta.url));
  const loaded = (await import(pathToFileURL(launch.file).href)) as Exports;
  // CommonJS exports, compiled from ESM or not, arrive one level down.
  const inner = (loaded.default ?? {}) as Exports;
  const run = inner.default ?? loaded.default;
  if (typeof run !== 'function') {
    throw new Error('The default export must be a function that takes a row.');
  }
  const seconds = loaded.timeout ?? inner.timeout ?? launch.timeoutMs / 1000;
  if (typeof seconds !== 'number' || !(seconds > 0 && seconds <= 86_400)) {
    throw new Error('`timeout` must be a number of seconds above 0, and at most a day.');
  }
  serve(run as UserFunction, Math.ceil(seconds * 1000));
}

endWithParent();
process.exit = (code) => {
  const error = new Error(`process.exit(${code ?? ''}) was called.`);
  // The row fails even if its code catches this.
  fail(currentCall.getStore(), error);
  throw error;
};
try {
  process.chdir(dirname(launch.file));
  await load();
} catch (error) {
  const stack = (error instanceof Error && error.stack) || '';
  await new Promise<void>((sent) =>
    send({ type: 'not-loaded', message: describe(error), stack }, sent),
  );
  // Node tells where a module's syntax error is only by printing it as uncaught.
  if (error instanceof SyntaxError) throw error;
  exit(1);
}
