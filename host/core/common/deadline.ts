import { CallError } from "./failure.ts";

type EndListener = (reason: CallError) => void;

const FINISHED = new CallError("operation_failed", "cancelled", "The call is over.");

/** The life of one call. It ends when time runs out, when the caller cancels, or when the call is over. */
export class Deadline {
  readonly #timeoutMs: number;
  readonly #listeners: EndListener[] = [];
  #expiresAt: number;
  /** It may ring early: moving it whenever the deadline moves would cost more than looking again. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #controller: AbortController | undefined;
  #reason: CallError | undefined;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#expiresAt = performance.now() + timeoutMs;
    this.#ringIn(timeoutMs);
  }

  /** Why the call ended, once it has. */
  get reason(): CallError | undefined {
    return this.#reason;
  }

  get remainingMs(): number {
    return this.#expiresAt - performance.now();
  }

  /** Made on first use, because an `AbortController` costs a good part of a small call. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      const controller = new AbortController();
      this.#controller = controller;
      this.onEnd((reason) => controller.abort(reason));
    }
    return this.#controller.signal;
  }

  end(reason: CallError): void {
    if (this.#reason) return;
    this.#reason = reason;
    clearTimeout(this.#timer);
    for (let listener = this.#listeners.shift(); listener; listener = this.#listeners.shift()) listener(reason);
  }

  /** Stops the clock for good, and aborts whatever is still under way. */
  finish(): void {
    this.end(FINISHED);
  }

  /** Calls `listener` when the call ends, at once if it has. Returns a function that unsubscribes. */
  onEnd(listener: EndListener): () => void {
    const listeners = this.#listeners;
    if (this.#reason) listener(this.#reason);
    else listeners.push(listener);
    return () => {
      // It is nearly always the last, and `pop` is much cheaper than `splice`.
      if (listeners.at(-1) === listener) listeners.pop();
      else if (listeners.includes(listener)) listeners.splice(listeners.indexOf(listener), 1);
    };
  }

  throwIfEnded(): void {
    if (this.#reason) throw this.#reason;
  }

  /** Settles like `work`, or rejects as soon as the call ends. */
  race<T>(work: PromiseLike<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const unsubscribe = this.onEnd(reject);
      work.then(
        (value) => {
          unsubscribe();
          resolve(value);
        },
        (error: unknown) => {
          unsubscribe();
          reject(error);
        },
      );
    });
  }

  async sleep(ms: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      await this.race(
        new Promise((resolve) => {
          timer = setTimeout(resolve, ms);
        }),
      );
    } finally {
      clearTimeout(timer);
    }
  }

  /** Stops the clock while a person is asked. Cancelling still works. */
  async pauseDuring<T>(ask: () => T | PromiseLike<T>): Promise<T> {
    const { remainingMs } = this;
    this.#expiresAt = Infinity;
    try {
      return await this.race(Promise.resolve(ask()));
    } finally {
      this.#expiresAt = performance.now() + remainingMs;
      if (!this.#timer) this.#ringIn(remainingMs);
    }
  }

  /** Starts the clock afresh, so that a transfer is timed by its stalls and not by its length. */
  noteProgress(): void {
    this.#expiresAt = performance.now() + this.#timeoutMs;
  }

  #ringIn(ms: number): void {
    if (!this.#reason) this.#timer = setTimeout(() => this.#look(), ms);
  }

  #look(): void {
    this.#timer = undefined;
    const { remainingMs } = this;
    if (remainingMs === Infinity) return;
    if (remainingMs > 0) this.#ringIn(remainingMs);
    else {
      const message = `The call did not finish within ${this.#timeoutMs} ms. Try again, or ask for less at once.`;
      this.end(new CallError("executor", "timeout", message));
    }
  }
}

const MAKE_SIGNAL = Symbol("makeSignal");
/** One getter serves all. A getter in an object literal is new each time, which makes V8 keep the call for long. */
const SIGNAL: PropertyDescriptor = {
  enumerable: true,
  get(this: { [MAKE_SIGNAL](): AbortSignal }): AbortSignal {
    return this[MAKE_SIGNAL]();
  },
};

/** Adds the deadline's `signal` as a member like any other, which is yet made only if it is read. */
export function withSignal<T extends object>(members: T, deadline: Deadline): T & { readonly signal: AbortSignal } {
  Object.defineProperty(members, MAKE_SIGNAL, { value: () => deadline.signal });
  return Object.defineProperty(members, "signal", SIGNAL) as T & { readonly signal: AbortSignal };
}
