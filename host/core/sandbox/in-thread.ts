import { MIB } from "../common/limits.ts";
import type { Call } from "../model/call.ts";
import { Execution, type Step } from "./execution.ts";
import { asTrap, memoryLimit } from "./faults.ts";
import { Instance, type Program } from "./instance.ts";
import { type CpuClock, Meter } from "./meter.ts";
import { Pool, poolKey } from "./pool.ts";
import type { GuestImports, GuestRequest, GuestResponse } from "./sandbox.ts";
import { Turns } from "./turns.ts";

/** Room for the instances of a thousand small calls, so that a busy host stops making new ones. */
const MAX_IDLE_BYTES = 384 * MIB;
const WIPED_BYTES_PER_MS = 10 * MIB;

/** Runs prepared modules on the caller's thread, in pooled instances. */
export class InThreadRunner {
  readonly #pool = new Pool<Instance>(MAX_IDLE_BYTES);
  readonly #cpuClock: CpuClock;
  readonly #turns: Turns;

  /** `schedule` calls back after a turn of the event loop. */
  constructor(cpuClock: CpuClock, schedule: (callback: () => void) => void) {
    this.#cpuClock = cpuClock;
    this.#turns = new Turns(schedule);
  }

  async run(program: Program, call: Call, request: GuestRequest, imports: GuestImports): Promise<GuestResponse> {
    const { deadline, limits } = call;
    if (program.initialBytes > limits.memoryBytes) throw memoryLimit(limits);
    while (this.#turns.due) await this.#turns.next();
    deadline.throwIfEnded();
    const key = poolKey(call);
    const instance = this.#pool.take(key) ?? this.#instantiate(program);
    const meter = new Meter(limits.cpuMs, this.#cpuClock);
    const execution = new Execution(instance, imports, limits, meter);
    instance.serve(execution);
    try {
      let step = this.#stretch(meter, () => execution.begin(request));
      while (typeof step === "function") {
        const reply = await deadline.race(step());
        while (this.#turns.due) await this.#turns.next();
        deadline.throwIfEnded();
        step = this.#stretch(meter, () => execution.resume(reply));
      }
      return step;
    } finally {
      if (instance.worthKeeping) {
        instance.wipe();
        this.#turns.held(instance.weight / WIPED_BYTES_PER_MS);
        this.#pool.give(key, instance);
      }
    }
  }

  close(): void {
    this.#pool.shrinkTo(0);
  }

  #instantiate(program: Program): Instance {
    const startedAt = performance.now();
    try {
      return new Instance(program);
    } catch (error) {
      throw asTrap(error);
    } finally {
      this.#turns.held(performance.now() - startedAt);
    }
  }

  #stretch(meter: Meter, compute: () => Step): Step {
    meter.start();
    try {
      return compute();
    } catch (error) {
      throw asTrap(error);
    } finally {
      this.#turns.held(meter.stop());
    }
  }
}
