import { fork, type ChildProcess } from 'node:child_process';
import type { Disposable, LogOutputChannel } from 'vscode';
import { problemError } from '../../core/problem.js';
import { connect, remote } from '../../engine/channel.js';
import type { Host } from '../../engine/host.js';
import type { Engine } from '../../engine/main.js';

/** Forks the engine at the first call, and again at the first call after a crash. */
export class EngineProcess implements Disposable {
  readonly engine = remote<Engine>((name, args) =>
    (this.running ??= this.start()).call(name, args),
  );
  private running?: ReturnType<typeof connect> & { child: ChildProcess };

  constructor(
    private readonly script: string,
    private readonly createHost: () => Host,
    private readonly log: Pick<LogOutputChannel, 'info' | 'error'>,
  ) {}

  private start() {
    const child = fork(this.script, {
      // In the desktop editor, `process.execPath` is Electron.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    this.log.info(`Started the engine as process ${child.pid}.`);
    child.stdout?.setEncoding('utf8').on('data', (text: string) => this.log.info(text.trimEnd()));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.log.error(text.trimEnd()));

    const connection = connect(this.createHost(), {
      // A send fails only when the engine has ended, which the listeners below report.
      send: (message) => child.send(message, () => {}),
      listen: (listener) => void child.on('message', listener),
    });
    const ended = (cause: string) => {
      if (this.running?.child !== child) return;
      this.running = undefined;
      const message = `The Evalpad engine stopped (${cause}). Stored results are kept; try again to resume.`;
      this.log.error(message);
      connection.close(problemError('engine-stopped', message));
    };
    child.on('error', (error) => ended(error.message));
    child.on('exit', (code, signal) => ended(signal ?? `exit code ${code}`));
    return { ...connection, child };
  }

  dispose(): void {
    this.running?.child.kill();
    this.running = undefined;
  }
}
