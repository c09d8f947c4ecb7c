import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { asTrap } from "../../core/sandbox/faults.ts";
import type { GuestImports } from "../../core/sandbox/sandbox.ts";
import { shippedPath } from "../paths.ts";
import type { Job, Outcome, Question, WorkerProgram, WorkerSetup } from "./protocol.ts";

/** The host's end of a worker, which runs one program for one call at a time. */
export class GuestWorker {
  readonly weight = 1;
  readonly #worker: Worker;
  readonly #answers: MessagePort;
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  #failure: Error | undefined;
  #onFailure: ((error: unknown) => void) | undefined;

  constructor(program: WorkerProgram) {
    const { port1, port2 } = new MessageChannel();
    const setup: WorkerSetup = { program, answers: port2, answered: this.#answered };
    this.#answers = port1;
    // It has no environment, and its output goes to streams that nobody reads.
    const apart = { env: {}, execArgv: [], stdout: true, stderr: true };
    this.#worker = new Worker(shippedPath("dist", "guest.js"), { workerData: setup, transferList: [port2], ...apart });
    this.#worker.on("error", (error) => {
      this.#failure = asTrap(error);
      this.#onFailure?.(this.#failure);
    });
  }

  /** After a rejection the guest may still be running: stop the worker. */
  run(job: Job, imports: GuestImports): Promise<Outcome> {
    return new Promise<Outcome>((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#onFailure = reject;
      this.#worker.on("message", (message: Question | Outcome) => {
        if ("name" in message) this.#answer(message, imports).catch(reject);
        else resolve(message);
      });
      // The call's deadline keeps the process alive, and an idle worker must not.
      this.#worker.unref();
      this.#worker.postMessage(job);
    }).finally(() => this.#worker.removeAllListeners("message"));
  }

  async stop(): Promise<void> {
    this.#worker.removeAllListeners("message");
    this.#answers.close();
    await this.#worker.terminate();
  }

  async #answer({ name, args }: Question, imports: GuestImports): Promise<void> {
    const answer: unknown = await Reflect.apply(imports[name], imports, args);
    if (name === "log") return;
    this.#answers.postMessage(answer);
    Atomics.store(this.#answered, 0, 1);
    Atomics.notify(this.#answered, 0);
  }
}
