// Calls between the extension host and the engine, in both directions. Beyond what structured
// cloning carries, an argument may be a callback or an AbortSignal, and errors keep their details.
import { createBirpc } from 'birpc';
import { messageOf, ProblemError, type Problem } from '../core/problem.js';

export interface Port {
  send(message: object): void;
  listen(listener: (message: unknown) => void): void;
}

/** The other end's functions, as they look from this end. */
export type Remote<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

type Callable = (...args: unknown[]) => unknown;

type Argument = { value: unknown } | { callback: number } | { signal: number; aborted: boolean };

interface Link {
  call(name: string, args: Argument[]): Promise<unknown>;
  notify(callback: number, args: unknown[]): void;
  abort(signal: number): void;
}

interface SentError {
  message: string;
  name?: string;
  stack?: string;
  code?: unknown;
  cause?: SentError;
  problems?: Problem[];
}

function packError(error: unknown): SentError {
  if (error instanceof ProblemError) return { message: error.message, problems: error.problems };
  if (!(error instanceof Error)) return { message: messageOf(error) };
  const { name, message, stack, code, cause } = error as NodeJS.ErrnoException;
  return { name, message, stack, code, cause: cause === undefined ? cause : packError(cause) };
}

function unpackError({ message, problems, cause, ...details }: SentError): Error {
  if (problems) return new ProblemError(problems);
  return Object.assign(new Error(message, cause && { cause: unpackError(cause) }), details);
}

/** Serves `functions` on the port. Callbacks and signals work until their call settles. */
export function connect<Functions>(functions: object, port: Port) {
  const callbacks = new Map<number, Callable>();
  const controllers = new Map<number, AbortController>();
  let lastId = 0;

  function receive(argument: Argument): unknown {
    if ('value' in argument) return argument.value;
    if ('callback' in argument) {
      // Nobody is left to tell once the port has closed.
      return (...args: unknown[]) =>
        void link.notify.asEvent(argument.callback, args).catch(() => {});
    }
    const controller = new AbortController();
    controllers.set(argument.signal, controller);
    if (argument.aborted) controller.abort();
    return controller.signal;
  }

  const link = createBirpc<Link, Link>(
    {
      async call(name, args) {
        try {
          return await (functions as Record<string, Callable>)[name]!(...args.map(receive));
        } finally {
          for (const argument of args)
            if ('signal' in argument) controllers.delete(argument.signal);
        }
      },
      notify: (callback, args) => callbacks.get(callback)?.(...args),
      abort: (signal) => controllers.get(signal)?.abort(),
    },
    {
      post: (message: object) => port.send(message),
      on: (listener) => port.listen(listener),
      serialize: (message: object) =>
        'e' in message ? { ...message, e: packError(message.e) } : message,
      deserialize: (message: { e?: SentError }) =>
        message.e ? { ...message, e: unpackError(message.e) } : message,
      timeout: -1,
    },
  );

  async function call(name: string, args: unknown[]): Promise<unknown> {
    const cleanups: (() => void)[] = [];
    const sent = args.map((value): Argument => {
      const id = ++lastId;
      if (typeof value === 'function') {
        callbacks.set(id, value as Callable);
        cleanups.push(() => callbacks.delete(id));
        return { callback: id };
      }
      if (!(value instanceof AbortSignal)) return { value };
      const abort = () => void link.abort.asEvent(id).catch(() => {});
      value.addEventListener('abort', abort);
      cleanups.push(() => value.removeEventListener('abort', abort));
      return { signal: id, aborted: value.aborted };
    });
    try {
      return await link.call(name, sent);
    } finally {
      for (const cleanup of cleanups) cleanup();
    }
  }

  return {
    call,
    remote: remote<Functions>(call),
    /** Rejects the calls that are still waiting, and cancels those that are being served. */
    close(this: void, error: Error) {
      link.$close(error);
      for (const controller of controllers.values()) controller.abort();
    },
  };
}

export function remote<Functions>(call: (name: string, args: unknown[]) => Promise<unknown>) {
  return new Proxy({} as Remote<Functions>, {
    get: (_, name: string) =>
      name === 'then' ? undefined : (...args: unknown[]) => call(name, args),
  });
}
