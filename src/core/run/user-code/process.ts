import { fork, type ChildProcess } from 'node:child_process';
import { childFlags } from '../../child-flags.js';
import { messageOf, problemError, type ProblemError } from '../../problem.js';
import { TICK_MS, tooSlow, type Answer, type Call, type Launch, type Report } from './messages.js';
import { placeIn } from './place.js';

/** Past its own time limit, a healthy process has answered or shown life within this. */
const GRACE_MS = 1000;
const LOAD_TIMEOUT_MS = 30_000;

interface Listener {
  onAnswers(answers: [number, Answer][]): void;
  /** A process that had loaded has crashed, or was killed for hanging. */
  onDeath(reason: string): void;
}

function loadFailure(file: string, message: string, trace = ''): ProblemError {
  const place = placeIn(trace, file);
  const start = place && { line: place.line, column: place.column };
  const at = place && start ? { file: place.file, range: { start, end: start } } : { file };
  return problemError('code-load', `Cannot load this file. ${message}`, at);
}

/** One life of the process that runs the user's file. */
export class UserProcess {
  /** Rejects with a ProblemError. */
  readonly loaded: Promise<void>;
  private readonly child: ChildProcess;

  constructor(launch: Launch, listener: Listener) {
    const worker = new URL('./user-code.worker.js', import.meta.url);
    const child = (this.child = fork(worker, [JSON.stringify(launch)], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: childFlags(),
      // Standard output is for results, so whatever the user prints goes to standard error.
      stdio: ['ignore', 2, 'pipe', 'ipc'],
      serialization: 'advanced',
    }));

    let isLoaded = false;
    let notLoaded: { message: string; stack: string } | undefined;
    let printedWhileLoading = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      if (isLoaded) process.stderr.write(text);
      else printedWhileLoading += text;
    });

    let timeoutMs = Math.max(launch.timeoutMs, LOAD_TIMEOUT_MS);
    let silentMs = 0;
    const hasHung = () => silentMs > timeoutMs + GRACE_MS;
    const watch = setInterval(() => {
      silentMs += TICK_MS;
      if (hasHung()) this.kill();
    }, TICK_MS).unref();

    this.loaded = new Promise((resolve, reject) => {
      child.on('message', (report: Report) => {
        if (!child.killed) silentMs = 0;
        if (report.type === 'answers') return listener.onAnswers(report.answers);
        if (report.type === 'not-loaded') return void (notLoaded = report);
        isLoaded = true;
        timeoutMs = report.timeoutMs;
        if (printedWhileLoading) process.stderr.write(printedWhileLoading);
        resolve();
      });
      child.on('error', (error) => reject(loadFailure(launch.file, messageOf(error))));
      child.on('exit', (status, signal) => {
        clearInterval(watch);
        const ended = `The process ended with ${signal ?? `status ${status}`}.`;
        if (isLoaded) listener.onDeath(hasHung() ? tooSlow(timeoutMs) : ended);
        const unfinished = hasHung() ? `It was still loading after ${timeoutMs / 1000} s.` : ended;
        // The last of what it printed follows its exit, but a process that it started can hold
        // the pipe open for ever.
        const release = setTimeout(() => child.stderr?.destroy(), GRACE_MS).unref();
        child.on('close', () => {
          clearTimeout(release);
          if (isLoaded) return;
          const trace = `${notLoaded?.stack ?? ''}\n${printedWhileLoading}`;
          reject(loadFailure(launch.file, notLoaded?.message ?? unfinished, trace));
        });
      });
    });
  }

  send(calls: Call[]): void {
    // A failed send means that the process is gone, which its exit reports.
    this.child.send(calls, () => {});
  }

  kill(): void {
    this.child.kill('SIGKILL');
  }
}
