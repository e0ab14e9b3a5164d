/** The client's side of one call of the tool. */
export interface Caller {
  /** Aborts when the client cancels the call, which it may do even after the result was written. */
  signal: AbortSignal;
  /** Tells the client that the wait goes on, if it asked to hear that. */
  progress(message: string): void;
  /** Calls `listener` once: with true when the client has shown that it took the result, or with false if it did not. */
  onTaken(listener: (isTaken: boolean) => void): void;
}
