import { cpuLimit } from "./faults.ts";

/** Milliseconds of processor time used so far, by at least this thread. */
export type CpuClock = () => number;

const STRETCHES_PER_CALL = 10;
/** A shorter stretch is timed by the wall clock alone, because reading the processor clock is a system call. */
const SHORT_STRETCH_MS = 1;
/** The most that is charged for the time before that clock is read: any more was spent waiting for a core. */
const MAX_UNCONFIRMED_MS = 5;

/** One call's CPU budget. A stretch is the time that the guest computes between two waits. */
export class Meter {
  readonly #stretchMs: number;
  readonly #cpuClock: CpuClock;
  #spentMs = 0;
  #startedAt = 0;
  #cpuAtStart: number | undefined;

  constructor(stretchMs: number, cpuClock: CpuClock) {
    this.#stretchMs = stretchMs;
    this.#cpuClock = cpuClock;
  }

  /** Begins a stretch, if the call has time left for one. */
  start(): void {
    const callMs = this.#stretchMs * STRETCHES_PER_CALL;
    if (this.#spentMs > callMs) throw cpuLimit(callMs);
    this.#startedAt = performance.now();
    this.#cpuAtStart = undefined;
  }

  /** Throws `cpu_limit` once the stretch has used its budget. */
  check(): void {
    const elapsedMs = performance.now() - this.#startedAt;
    if (elapsedMs < SHORT_STRETCH_MS) return;
    this.#cpuAtStart ??= this.#cpuClock() - Math.min(elapsedMs, MAX_UNCONFIRMED_MS);
    if (elapsedMs <= this.#stretchMs) return;
    if (this.#computed(elapsedMs) > this.#stretchMs) throw cpuLimit(this.#stretchMs);
  }

  stop(): void {
    this.#spentMs += this.#computed(performance.now() - this.#startedAt);
  }

  /** The processor time of this stretch so far. */
  #computed(elapsedMs: number): number {
    const confirmedMs = this.#cpuAtStart === undefined ? MAX_UNCONFIRMED_MS : this.#cpuClock() - this.#cpuAtStart;
    return Math.min(elapsedMs, confirmedMs);
  }
}
