// Takes calls through their stages: prepare → approve → execute → record. A single call is a batch of one.
import { CallError } from "../common/failure.ts";
import type { Approval, ApprovalRequest, Approver } from "../gate/approval.ts";
import { applyAnswer, askingFailed, questionFor, runsUnasked } from "../gate/gate.ts";
import type { Catalog } from "./catalog.ts";
import { type Executor, execute } from "./execute.ts";
import type { CallRequest, Result } from "./host.ts";
import { type BatchOptions, Job, type JobHost } from "./job.ts";
import { type Caller, prepare } from "./prepare.ts";
import type { Scheduler } from "./scheduler.ts";

/** What all calls of a host share. */
export interface Stages extends Executor, JobHost {
  readonly catalog: Catalog;
  readonly scheduler: Scheduler;
}

/** Calls that are prepared and have passed the gate, or wait at it. End a batch with `run` or `suspend`. */
export class Batch {
  readonly #jobs: readonly Job[];
  readonly #stages: Stages;

  private constructor(jobs: readonly Job[], stages: Stages) {
    this.#jobs = jobs;
    this.#stages = stages;
  }

  static async begin(
    calls: readonly CallRequest[],
    caller: Caller,
    options: BatchOptions,
    stages: Stages,
  ): Promise<Batch> {
    const { catalog, state, network } = stages;
    const begin = async ({ id, params = {} }: CallRequest): Promise<Job> => {
      const job = new Job(String(id), caller, options, stages);
      await job.step(async () => {
        stages.closed.throwIfAborted();
        checkNames(caller);
        const entry = catalog.find(String(id), caller.origin);
        const deadline = job.startClock(entry.limits.timeoutMs);
        const accounts = { credentials: state.credentials, endpoints: network.endpoints };
        const call = job.prepared(await deadline.race(prepare(entry, params, caller, accounts)));
        job.waits = !(await runsUnasked(call, entry.rules, options.ignoreGrants ? undefined : state.grants));
      });
      return job;
    };
    return new Batch(await Promise.all(calls.map(begin)), stages);
  }

  /** What a person must be asked before the batch can run whole. */
  get questions(): ApprovalRequest[] {
    return this.#waiting.map((job) => this.#questionFor(job));
  }

  /** Asks about each waiting call in turn. */
  async ask(approve: Approver): Promise<void> {
    for (const job of this.#waiting) {
      const { call } = job;
      try {
        call.deadline.throwIfEnded();
        job.answer = await call.deadline.race(Promise.resolve(approve(this.#questionFor(job))));
      } catch (error) {
        await job.fail(error instanceof CallError ? error : askingFailed(call, error));
      }
    }
  }

  /** Takes a person's answers, in the order of `questions`. */
  answer(answers: readonly Approval[]): void {
    for (const [at, job] of this.#waiting.entries()) job.answer = answers[at];
  }

  /** Runs the calls that may run, and gives a result for each call. One that is still unanswered is refused. */
  run(): Promise<Result[]> {
    const { catalog, state, scheduler } = this.#stages;
    return Promise.all(
      this.#jobs.map((job) =>
        job.finish(async () => {
          const { call } = job;
          const entry = catalog.entryOf(call);
          if (job.waits) await applyAnswer(call, entry.rules, job.answer, state.grants);
          if (call.signInFailure) throw call.signInFailure;
          const { output } = await entry.checks();
          return await scheduler.run(call, () => execute(call, output, this.#stages));
        }),
      ),
    );
  }

  /** Ends the batch with nothing run, because its question has gone to a person and the caller will come back. */
  async suspend(): Promise<void> {
    await Promise.all(this.#jobs.map((job) => job.suspend()));
  }

  /** Fails the calls that wait, because their question could not be put. */
  async fail(error: unknown): Promise<undefined> {
    await Promise.all(this.#waiting.map((job) => job.fail(error)));
  }

  get #waiting(): Job[] {
    return this.#jobs.filter((job) => job.waits && !job.result);
  }

  #questionFor({ call }: Job): ApprovalRequest {
    return questionFor(call, this.#stages.catalog.entryOf(call).rules);
  }
}

/** Any two objects would be written alike in a key, and so share grants and instances. */
function checkNames({ user, account = "" }: Caller): void {
  if (typeof user === "string" && typeof account === "string") return;
  throw new CallError("input", "invalid_options", 'The options "user" and "account" must be strings.');
}
