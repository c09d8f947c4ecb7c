import { Deadline, onAbort } from "../common/deadline.ts";
import { asCallError, CallError, type Failure } from "../common/failure.ts";
import type { Json, JsonObject } from "../common/json.ts";
import { truncate } from "../common/text.ts";
import type { Approval } from "../gate/approval.ts";
import type { Call, CallEvent, Decision, PreparedCall, RequestRecord, WriteEvent } from "../model/call.ts";
import type { Audit, AuditEntry, State } from "../model/state.ts";
import type { InvokeOptions, Result } from "./host.ts";
import type { Caller } from "./prepare.ts";

const CANCELLED = new CallError("operation_failed", "cancelled", "The call was cancelled.");

export interface BatchOptions extends InvokeOptions {
  /** Hears of each call as it ends. */
  readonly onResult?: (tool: string, result: Result, durationMs: number) => void;
}

export interface JobHost {
  readonly state: State;
  /** The calls that have begun and are not yet on record. */
  readonly jobs: Set<Job>;
  /** Aborts when the host closes. */
  readonly closed: AbortSignal;
  /** Rewrites each `toolcell` command in a message, so that this user can run it as it stands. */
  spell(message: string, user: string): string;
}

/** One call's way through the stages: its clock, its result, and the audit line that gathers its events. */
export class Job {
  /** Whether it needs a person's answer. */
  waits = false;
  answer: Approval | undefined = "unasked";
  result: Result | undefined;
  /** Resolves once the call is on record. */
  readonly ended: Promise<void>;
  #markEnded = (): void => {};
  /** Not `randomUUID`, which a page served over plain HTTP lacks. */
  readonly #id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  readonly #startedAt = performance.now();
  readonly #tool: string;
  readonly #caller: Caller;
  readonly #options: BatchOptions;
  readonly #host: JobHost;
  readonly #audit: Audit | undefined;
  readonly #requests: RequestRecord[] = [];
  readonly #services: string[] = [];
  #decision: Decision | undefined;
  #deadline: Deadline | undefined;
  #call: Call | undefined;

  constructor(tool: string, caller: Caller, options: BatchOptions, host: JobHost) {
    this.#tool = truncate(tool, 200);
    this.#caller = caller;
    this.#options = options;
    this.#host = host;
    // A closed host has no store to write to.
    this.#audit = host.closed.aborted ? undefined : host.state.audit;
    host.jobs.add(this);
    this.ended = new Promise((resolve) => {
      this.#markEnded = () => resolve(void host.jobs.delete(this));
    });
  }

  /** For a job that has been prepared and has not failed. */
  get call(): Call {
    return this.#call as Call;
  }

  startClock(timeoutMs: number): Deadline {
    const deadline = new Deadline(timeoutMs);
    const { signal } = this.#options;
    if (signal) deadline.onEnd(onAbort(signal, () => deadline.end(CANCELLED)));
    const { closed } = this.#host;
    deadline.onEnd(onAbort(closed, () => deadline.end(closed.reason)));
    this.#deadline = deadline;
    return deadline;
  }

  prepared(call: PreparedCall): Call {
    const deadline = this.#deadline as Deadline;
    const recordWrite = (write: WriteEvent): Promise<void> => deadline.race(this.#recordWrite(write));
    this.#call = { ...call, deadline, emit: (event) => this.#emit(event), recordWrite };
    return this.#call;
  }

  /** Runs one stage, unless the call has ended. The clock runs only during a stage. A failure ends the call. */
  async step(work: () => Promise<void>): Promise<void> {
    if (this.result) return;
    try {
      this.#deadline?.resume();
      this.#deadline?.throwIfEnded();
      await work();
      this.#deadline?.pause();
    } catch (error) {
      await this.fail(error);
    }
  }

  /** Runs the last stage, which gives the output. */
  async finish(work: () => Promise<Json>): Promise<Result> {
    await this.step(async () => this.#end({ ok: true, output: await work() }, undefined));
    return this.result as Result;
  }

  fail(error: unknown): Promise<void> {
    const { kind, code, message } = asCallError(error);
    const failure = { kind, code, message: this.#host.spell(message, this.#caller.user) };
    return this.#end({ ok: false, error: failure }, failure);
  }

  /** Ends a call whose question is with a person. That is no refusal, so the audit has no failure for it. */
  async suspend(): Promise<void> {
    if (this.result) return;
    this.#emit({ type: "decision", decision: "waiting" });
    const error = { kind: "denied", code: "approval_required", message: "It waits for a person's approval." } as const;
    await this.#end({ ok: false, error }, undefined);
  }

  async #end(result: Result, failure: Failure | undefined): Promise<void> {
    this.result = result;
    this.#deadline?.finish();
    const entry = this.#entry(failure);
    this.#options.onResult?.(entry.tool, result, entry.durationMs);
    await this.#audit?.record(entry);
    this.#markEnded();
  }

  #emit(event: CallEvent): void {
    if (event.type === "decision") this.#decision = event.decision;
    else if (event.type === "service" && !this.#services.includes(event.alias)) this.#services.push(event.alias);
    else if (event.type === "request") this.#requests.push(requestRecord(event));
    try {
      this.#options.onEvent?.(event);
    } catch {
      // A fault in the caller's listener must not change what a call does half way through.
    }
  }

  async #recordWrite(write: WriteEvent): Promise<void> {
    const entry = this.#entry(undefined);
    await this.#audit?.recordWrite(
      write.type === "service"
        ? { ...entry, services: [...entry.services, write.alias] }
        : { ...entry, requests: [...entry.requests, requestRecord(write)] },
    );
  }

  #entry(failure: Failure | undefined): AuditEntry {
    const call = this.#call;
    const ids: JsonObject = {};
    for (const name in call?.tool.ids) {
      const id = call.args[name];
      if (id !== undefined) ids[name] = id;
    }
    return {
      id: this.#id,
      tool: this.#tool,
      packageDigest: call?.package.definition.digest,
      user: this.#caller.user,
      account: call?.account ?? this.#caller.account,
      origin: this.#caller.origin,
      ids,
      decision: this.#decision,
      requests: this.#requests,
      services: this.#services,
      failure: failure && { kind: failure.kind, code: failure.code },
      durationMs: performance.now() - this.#startedAt,
    };
  }
}

function requestRecord({ method, url, route, status, failure }: RequestRecord): RequestRecord {
  return { method, url: truncate(url, 500), route, status, failure };
}
