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
/** All that may be overwritten, until it is known how much was. One stack at a time is taken down. */
const atRisk = new Uint8Array(STACK_BYTES);

/**
 * Takes a waiting guest's stack down and puts it up again, through Asyncify. The frames need a place in the guest's
 * memory, and no place is known to be free: they borrow its first bytes, which are put back before the guest goes on.
 */
export class Stack {
  readonly #exports: AsyncifyExports;
  readonly #memory: GuestMemory;
  /** Reused, since a new array for each wait slows a small call. */
  #borrowed = new Uint8Array(0);
  #usedBytes = 0;

  constructor(exports: AsyncifyExports, memory: GuestMemory) {
    this.#exports = exports;
    this.#memory = memory;
  }

  startUnwind(): void {
    atRisk.set(this.#memory.view(0, STACK_BYTES));
    this.#memory.setU32(0, HEADER_BYTES);
    this.#memory.setU32(4, STACK_BYTES);
    this.#exports.asyncify_start_unwind(0);
  }

  stopUnwind(): void {
    this.#usedBytes = this.#memory.u32(0);
    if (this.#usedBytes > STACK_BYTES) throw new Error("its calls were nested too deeply to wait for the host");
    if (this.#borrowed.length < this.#usedBytes) this.#borrowed = new Uint8Array(this.#usedBytes);
    this.#borrowed.set(atRisk.subarray(0, this.#usedBytes));
    this.#exports.asyncify_stop_unwind();
  }

  startRewind(): void {
    this.#exports.asyncify_start_rewind(0);
  }

  stopRewind(): void {
    this.#exports.asyncify_stop_rewind();
    this.#memory.bytes.set(this.#borrowed.subarray(0, this.#usedBytes));
  }
}
