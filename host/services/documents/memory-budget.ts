import { CallError } from "../../core/common/failure.ts";
import { MEMORY_FOR_ALL_READS, MEMORY_FOR_ONE_USER } from "./limits.ts";

/** Raises a read's reservation to this many bytes, or throws if the budget has no room. */
export type Reserve = (bytes: number) => void;

/** The memory that all documents being read may take together. One user gets only part, so others still find room. */
export class MemoryBudget {
  readonly #byUser = new Map<string, number>();
  #total = 0;

  /** What `work` reserves is given back when it ends. */
  async spend<T>(user: string, work: (reserve: Reserve) => Promise<T>): Promise<T> {
    let reserved = 0;
    try {
      return await work((bytes) => {
        const more = bytes - reserved;
        if (more <= 0) return;
        if (this.#total + more > MEMORY_FOR_ALL_READS || this.#heldBy(user) + more > MEMORY_FOR_ONE_USER) throw busy();
        this.#add(user, more);
        reserved = bytes;
      });
    } finally {
      this.#add(user, -reserved);
      // A download that is still winding down reserves nothing more.
      reserved = Infinity;
    }
  }

  #heldBy(user: string): number {
    return this.#byUser.get(user) ?? 0;
  }

  #add(user: string, bytes: number): void {
    this.#total += bytes;
    this.#byUser.set(user, this.#heldBy(user) + bytes);
    if (this.#heldBy(user) === 0) this.#byUser.delete(user);
  }
}

function busy(): CallError {
  const message = "The host has no memory left for this file while it reads others. Try again when they are done.";
  return new CallError("operation_failed", "documents_busy", message);
}
