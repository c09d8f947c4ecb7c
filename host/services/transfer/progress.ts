import type { Call } from "../../core/model/call.ts";
import type { Chunks } from "../download.ts";

const MS_BETWEEN_EVENTS = 100;

/** Tells the caller how far a transfer has got, and keeps the deadline off while it moves. */
export class Progress {
  readonly #call: Call;
  readonly #message: string;
  readonly #total: number | undefined;
  #reported = -1;
  #reportedAt = -Infinity;

  constructor(call: Call, message: string, total: number | undefined) {
    this.#call = call;
    this.#message = message;
    this.#total = total;
  }

  /** Passes on `chunks`, which start at byte `position`. */
  async *follow(chunks: Chunks, position: number = 0): Chunks {
    let done = position;
    for await (const chunk of chunks) {
      this.#call.deadline.throwIfEnded();
      this.#call.deadline.noteProgress();
      done += chunk.length;
      if (performance.now() - this.#reportedAt >= MS_BETWEEN_EVENTS) this.#report(done);
      yield chunk;
    }
    this.#report(done);
  }

  #report(done: number): void {
    // Bytes that are sent again are no news: what a caller sees only rises.
    if (done <= this.#reported) return;
    this.#reported = done;
    this.#reportedAt = performance.now();
    this.#call.emit({ type: "progress", done, total: this.#total, message: this.#message });
  }
}
