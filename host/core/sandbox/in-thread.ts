import { MIB } from "../common/limits.ts";
import type { Call } from "../model/call.ts";
import { Execution, type Step } from "./execution.ts";
import { asTrap, memoryLimit } from "./faults.ts";
import { Instance, type Program } from "./instance.ts";
import { type CpuClock, Meter } from "./meter.ts";
import { Pool, poolKey } from "./pool.ts";
import type { GuestImports, GuestRequest, GuestResponse } from "./sandbox.ts";

/** The pool's size: room for the instances of a thousand small calls, so that a busy host stops making new ones. */
const MAX_IDLE_BYTES = 384 * MIB;
/** How long guests may hold the thread, together, before timers and sockets get a turn. */
const MAX_HOLD_MS = 10;
/** An estimate of the host's own work around each stretch, such as refusing a request. */
const OVERHEAD_MS = 0.05;

/** Runs prepared modules on the caller's thread, in pooled instances. */
export class InThreadRunner {
  readonly #pool = new Pool<Instance>(MAX_IDLE_BYTES);
  readonly #cpuClock: CpuClock;
  readonly #schedule: (callback: () => void) => void;
  /** How long guests have held the thread since the event loop last had a turn. */
  #heldMs = 0;
  #turn: Promise<void> | undefined;

  /** `schedule` calls back after a turn of the event loop. */
  constructor(cpuClock: CpuClock, schedule: (callback: () => void) => void) {
    this.#cpuClock = cpuClock;
    this.#schedule = schedule;
  }

  async run(program: Program, call: Call, request: GuestRequest, imports: GuestImports): Promise<GuestResponse> {
    const { deadline, limits } = call;
    if (program.initialBytes > limits.memoryBytes) throw memoryLimit(limits);
    while (this.#heldMs > MAX_HOLD_MS) await this.#nextTurn();
    deadline.throwIfEnded();
    const key = poolKey(call);
    const instance = this.#pool.take(key) ?? this.#hold(() => new Instance(program));
    const meter = new Meter(limits.cpuMs, this.#cpuClock);
    const execution = new Execution(instance, imports, limits, meter);
    instance.serve(execution);
    try {
      let step = this.#stretch(meter, () => execution.begin(request));
      while (typeof step === "function") {
        const reply = await deadline.race(step());
        while (this.#heldMs > MAX_HOLD_MS) await this.#nextTurn();
        deadline.throwIfEnded();
        step = this.#stretch(meter, () => execution.resume(reply));
      }
      return step;
    } finally {
      if (instance.worthKeeping) {
        this.#hold(() => instance.wipe());
        this.#pool.give(key, instance);
      }
    }
  }

  close(): void {
    this.#pool.shrinkTo(0);
  }

  /** Lets timers and sockets run. Without it guests could starve them, since a wait may end in a microtask. */
  #nextTurn(): Promise<void> {
    this.#turn ??= new Promise<void>((resolve) => this.#schedule(resolve)).then(() => {
      this.#heldMs = 0;
      this.#turn = undefined;
    });
    return this.#turn;
  }

  /** Runs the guest until it waits or ends, on its call's CPU budget. */
  #stretch(meter: Meter, compute: () => Step): Step {
    meter.start();
    try {
      return this.#hold(compute);
    } finally {
      meter.stop();
    }
  }

  /** Does work for a guest, and counts the time for which it holds the thread. */
  #hold<T>(work: () => T): T {
    const startedAt = performance.now();
    try {
      return work();
    } catch (error) {
      throw asTrap(error);
    } finally {
      this.#heldMs += performance.now() - startedAt + OVERHEAD_MS;
    }
  }
}
