import type { Deadline } from "../../core/common/deadline.ts";

interface SharedRead<T> {
  /** Undefined if the call that was reading ended first. */
  readonly result: Promise<T | undefined>;
  readonly waiting: Set<Deadline>;
}

/**
 * Lets calls that want the same file wait for one read. A read belongs to the call that began it, and goes through that
 * call's routes. If that call is cancelled or runs out of time, one of the others begins again.
 */
export class SharedReads<T extends object> {
  readonly #reads = new Map<string, SharedRead<T>>();

  /** `read` calls `noteProgress` to give every waiting call more time. */
  async get(key: string, deadline: Deadline, read: (noteProgress: () => void) => Promise<T>): Promise<T> {
    for (;;) {
      deadline.throwIfEnded();
      const { result, waiting } = this.#reads.get(key) ?? this.#begin(key, deadline, read);
      waiting.add(deadline);
      const value = await deadline.race(result).finally(() => waiting.delete(deadline));
      if (value) return value;
    }
  }

  #begin(key: string, deadline: Deadline, read: (noteProgress: () => void) => Promise<T>): SharedRead<T> {
    const waiting = new Set<Deadline>();
    const noteProgress = (): void => {
      for (const each of waiting) each.noteProgress();
    };
    const result = deadline
      .race(read(noteProgress))
      .catch((error: unknown) => (deadline.reason ? undefined : Promise.reject(error)))
      .finally(() => this.#reads.delete(key));
    this.#reads.set(key, { result, waiting });
    return { result, waiting };
  }
}
