import { CallError } from "./failure.ts";

const FINISHED = new CallError("operation_failed", "cancelled", "The call is over.");

/**
 * The life of one call. It ends when time runs out, when the caller cancels, or when the call is over.
 * It keeps its own listeners, because making and aborting an `AbortSignal` costs a tenth of a small call.
 */
export class Deadline {
  readonly #timeoutMs: number;
  readonly #listeners = new Set<(reason: CallError) => void>();
  #controller: AbortController | undefined;
  #reason: CallError | undefined;
  #expiresAt: number;
  #leftAtPause = 0;
  /** Moving the deadline leaves it alone: when it rings, it looks at the time again. */
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#expiresAt = performance.now() + timeoutMs;
    this.#setTimer(timeoutMs);
  }

  /** Why the call ended, once it has. */
  get reason(): CallError | undefined {
    return this.#reason;
  }

  get remainingMs(): number {
    return this.#expiresAt - performance.now();
  }

  /** Aborts when the call ends. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      this.onEnd((reason) => this.#controller?.abort(reason));
    }
    return this.#controller.signal;
  }

  end(reason: CallError): void {
    if (this.#reason) return;
    this.#reason = reason;
    clearTimeout(this.#timer);
    for (const listener of this.#listeners) listener(reason);
  }

  /** Stops the clock for good, and aborts whatever is still under way. */
  finish(): void {
    this.end(FINISHED);
  }

  /** Calls `listener` when the call ends, at once if it has. Returns a function that unsubscribes. */
  onEnd(listener: (reason: CallError) => void): () => void {
    if (this.#reason) listener(this.#reason);
    else this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  throwIfEnded(): void {
    if (this.#reason) throw this.#reason;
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
    this.#leftAtPause = this.remainingMs;
    this.#expiresAt = Infinity;
  }

  resume(): void {
    this.#expiresAt = performance.now() + this.#leftAtPause;
    if (!this.#timer) this.#setTimer(this.#leftAtPause);
  }

  /** Starts the clock afresh, so that a transfer is timed by its stalls and not by its length. */
  noteProgress(): void {
    this.#expiresAt = performance.now() + this.#timeoutMs;
  }

  #setTimer(ms: number): void {
    if (!this.#reason) this.#timer = setTimeout(() => this.#ring(), ms);
  }

  #ring(): void {
    const { remainingMs } = this;
    this.#timer = undefined;
    if (remainingMs === Infinity) return;
    if (remainingMs > 0) this.#setTimer(remainingMs);
    else {
      const message = `The call did not finish within ${this.#timeoutMs} ms. Try again, or ask for less at once.`;
      this.end(new CallError("executor", "timeout", message));
    }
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
