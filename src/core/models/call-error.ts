export type CallErrorKind =
  /** A quota refused it for now. */
  | 'throttled'
  /** The server failed, and may not next time. */
  | 'transient'
  /** The connection broke. */
  | 'dropped'
  | 'timeout'
  | 'unreachable'
  /** The server will not take it, and the fault may lie with the request or with the set-up. */
  | 'refused'
  /** The fault lies with this request alone. */
  | 'alone';

/** One attempt's failure. What is sure to doom the run is a ProblemError instead. */
export class CallError extends Error {
  constructor(
    readonly kind: CallErrorKind,
    message: string,
    /** How long the server asked to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}
