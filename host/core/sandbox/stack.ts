import type { GuestMemory } from "./memory.ts";

export interface AsyncifyExports {
  asyncify_start_unwind(data: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(data: number): void;
  asyncify_stop_rewind(): void;
}

/** Room for several hundred frames. */
const STACK_BYTES = 32 * 1024;
const HEADER_BYTES = 8;
/** A copy of the bytes that unwinding may overwrite. One serves all guests, since only one unwinds at a time. */
const backup = new Uint8Array(STACK_BYTES);

/**
 * Suspends a guest that waits for the host, and resumes it, through Asyncify. The saved frames need a place in its
 * memory, and none is known to be free. So they borrow its first bytes, which are put back before the guest goes on.
 */
export class Stack {
  readonly #exports: AsyncifyExports;
  readonly #memory: GuestMemory;
  #borrowed = new Uint8Array(0);

  constructor(exports: AsyncifyExports, memory: GuestMemory) {
    this.#exports = exports;
    this.#memory = memory;
  }

  startUnwind(): void {
    backup.set(this.#memory.view(0, STACK_BYTES));
    this.#memory.setU32(0, HEADER_BYTES);
    this.#memory.setU32(4, STACK_BYTES);
    this.#exports.asyncify_start_unwind(0);
  }

  stopUnwind(): void {
    const usedBytes = this.#memory.u32(0);
    if (usedBytes > STACK_BYTES) throw new Error("its calls were nested too deeply to wait for the host");
    this.#borrowed = backup.slice(0, usedBytes);
    this.#exports.asyncify_stop_unwind();
  }

  startRewind(): void {
    this.#exports.asyncify_start_rewind(0);
  }

  stopRewind(): void {
    this.#exports.asyncify_stop_rewind();
    this.#memory.bytes.set(this.#borrowed);
  }
}
