import { CallError } from "../../core/common/failure.ts";
import { Queue } from "../../core/common/queue.ts";
import type { Call } from "../../core/model/call.ts";
import { Pool, poolKey } from "../../core/sandbox/pool.ts";
import type { GuestImports, GuestRequest, GuestResponse } from "../../core/sandbox/sandbox.ts";
import { GuestWorker } from "./guest-worker.ts";
import type { WorkerProgram } from "./protocol.ts";

/** A guest keeps its worker while it waits for a reply, so this many such calls run at once. Others queue. */
export const MAX_WORKERS = 16;
const MAX_IDLE_WORKERS = 8;

/** Runs transpiled components in workers, with a new instance for each call. */
export class WorkerRunner {
  readonly #idle = new Pool<GuestWorker>(MAX_IDLE_WORKERS);
  readonly #busy = new Set<GuestWorker>();
  readonly #slots = new Queue(MAX_WORKERS, Infinity);
  #closed = false;

  async run(program: WorkerProgram, call: Call, request: GuestRequest, imports: GuestImports): Promise<GuestResponse> {
    const { deadline, limits } = call;
    const key = poolKey(call);
    const outcome = await this.#slots.run(deadline, () => {
      const worker = this.#idle.take(key) ?? new GuestWorker(program);
      return this.#use(worker, key, deadline.race(worker.run({ request, limits }, imports)));
    });
    if ("response" in outcome) return outcome.response;
    throw new CallError(outcome.fault.kind, outcome.fault.code, outcome.fault.message);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await stopAll([...this.#busy, ...this.#idle.shrinkTo(0)]);
  }

  /** Keeps the worker for another call only if it has finished this one. */
  async #use<T>(worker: GuestWorker, key: string, work: Promise<T>): Promise<T> {
    let retired = [worker];
    this.#busy.add(worker);
    try {
      const result = await work;
      if (!this.#closed) retired = this.#idle.give(key, worker);
      return result;
    } finally {
      this.#busy.delete(worker);
      void stopAll(retired);
    }
  }
}

function stopAll(workers: readonly GuestWorker[]): Promise<unknown> {
  return Promise.all(workers.map((worker) => worker.stop()));
}
