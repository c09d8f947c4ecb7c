import type { Deadline } from "./deadline.ts";
import { CallError } from "./failure.ts";

/** Bounds the calls that run at once. The rest wait in order, up to a bound of their own. */
export class Queue {
  readonly #waiting = new Set<() => void>();
  readonly #maxWaiting: number;
  #free: number;

  constructor(maxRunning: number, maxWaiting: number) {
    this.#free = maxRunning;
    this.#maxWaiting = maxWaiting;
  }

  /** Starts `work` in its turn, unless the call has ended by then. */
  async run<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await this.#wait(deadline);
    try {
      deadline.throwIfEnded();
      return await work();
    } finally {
      this.#leave();
    }
  }

  #wait(deadline: Deadline): Promise<void> {
    if (this.#waiting.size >= this.#maxWaiting) {
      throw new CallError("operation_failed", "overloaded", "Too many calls are waiting. Try again shortly.");
    }
    return new Promise((resolve, reject) => {
      this.#waiting.add(resolve);
      deadline.onEnd((reason) => {
        if (this.#waiting.delete(resolve)) reject(reason);
      });
    });
  }

  #leave(): void {
    const [next] = this.#waiting;
    if (!next) this.#free++;
    else if (this.#waiting.delete(next)) next();
  }
}
