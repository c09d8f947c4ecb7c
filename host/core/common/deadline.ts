import { CallError } from "./failure.ts";

const FINISHED = new CallError("operation_failed", "cancelled", "The call is over.");

/** The life of one call. Its signal aborts when time runs out, when the caller cancels, or when the call is over. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #timeoutMs: number;
  #expiresAt = Infinity;
  #leftAtPause = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#expireIn(timeoutMs);
  }

  /** Why the call ended, once it has. */
  get reason(): CallError | undefined {
    return this.signal.reason;
  }

  get remainingMs(): number {
    return this.#expiresAt - performance.now();
  }

  end(reason: CallError): void {
    clearTimeout(this.#timer);
    this.#controller.abort(reason);
  }

  /** Stops the clock for good, and aborts whatever is still under way. */
  finish(): void {
    this.end(FINISHED);
  }

  /** Calls `listener` when the call ends, at once if it has. Returns a function that unsubscribes. */
  onEnd(listener: (reason: CallError) => void): () => void {
    return onAbort(this.signal, () => listener(this.signal.reason));
  }

  throwIfEnded(): void {
    this.signal.throwIfAborted();
  }

  /** Settles like `work`, or rejects as soon as the call ends. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const unsubscribe = this.onEnd(reject);
      work.then(resolve, reject).then(unsubscribe);
    });
  }

  async sleep(ms: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const elapsed = new Promise((resolve) => {
      timer = setTimeout(resolve, ms);
    });
    await this.race(elapsed).finally(() => clearTimeout(timer));
  }

  /** Stops the clock while the call waits for a person, or for its turn in a batch. Cancelling still works. */
  pause(): void {
    clearTimeout(this.#timer);
    this.#leftAtPause = this.remainingMs;
  }

  resume(): void {
    this.#expireIn(this.#leftAtPause);
  }

  /** Starts the clock afresh, so that a transfer is timed by its stalls and not by its length. */
  noteProgress(): void {
    this.#expireIn(this.#timeoutMs);
  }

  #expireIn(ms: number): void {
    if (this.reason) return;
    clearTimeout(this.#timer);
    this.#expiresAt = performance.now() + ms;
    this.#timer = setTimeout(() => {
      const message = `The call did not finish within ${this.#timeoutMs} ms. Try again, or ask for less at once.`;
      this.end(new CallError("executor", "timeout", message));
    }, ms);
  }
}

const listenersOf = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `listener` when `signal` aborts, at once if it has. Returns a function that unsubscribes.
 * All share one event listener, because Node warns of a leak at the eleventh.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = listenersOf.get(signal) ?? watch(signal);
  if (signal.aborted) listener();
  else listeners.add(listener);
  return () => listeners.delete(listener);
}

function watch(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  signal.addEventListener("abort", () => {
    for (const listener of listeners) listener();
  });
  listenersOf.set(signal, listeners);
  return listeners;
}
