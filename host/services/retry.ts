import { CallError } from "../core/common/failure.ts";
import type { Egress } from "../core/egress/egress.ts";
import type { RetryReason } from "../core/egress/retry.ts";

const MAX_FAILURES_IN_A_ROW = 6;

export function isCut(error: unknown): error is CallError {
  return error instanceof CallError && error.code === "transport_error";
}

/** Lets a transfer be retried any number of times, as long as it gets further between failures. */
export class TransferRetries {
  readonly #egress: Egress;
  #furthest = 0;
  #inARow = 0;

  constructor(egress: Egress) {
    this.#egress = egress;
  }

  /** Waits before another try from byte `position`, or throws `failure` if there should be none. */
  async waitOrThrow(position: number, failure: Error, reason: RetryReason = "fault"): Promise<void> {
    this.#inARow = position > this.#furthest ? 1 : this.#inARow + 1;
    this.#furthest = Math.max(this.#furthest, position);
    if (this.#inARow >= MAX_FAILURES_IN_A_ROW || !(await this.#egress.backOff(reason, this.#inARow))) throw failure;
  }
}
