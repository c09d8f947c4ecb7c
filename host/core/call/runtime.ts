// The life of a host and of each call: deadline, cancellation and audit. call.ts has the steps in between.

import { Deadline } from "../common/deadline.ts";
import { CallError, type Failure } from "../common/failure.ts";
import { checkLimits, DEFAULT_LIMITS, type Limits } from "../common/limits.ts";
import type { Hop, Inflate } from "../egress/egress.ts";
import type { Endpoints } from "../egress/endpoints.ts";
import type { Approver } from "../gate/approval.ts";
import { LOCAL_USER } from "../model/call.ts";
import type { Package } from "../model/definition.ts";
import type { State } from "../model/state.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { type CallOptions, runCall, type Stages } from "./call.ts";
import { Catalog } from "./catalog.ts";
import { asCallError } from "./execute.ts";
import type { Host, InvokeOptions, Result } from "./host.ts";
import { CallRecord } from "./record.ts";
import { Scheduler } from "./scheduler.ts";
import type { Services } from "./service.ts";
import { onAbort } from "./signals.ts";

interface RuntimeParts {
  readonly packages: readonly Package[];
  readonly state: State;
  readonly sandbox: Sandbox;
  readonly transport: Hop;
  readonly inflate?: Inflate | undefined;
  readonly services?: Services | undefined;
  readonly limits?: Partial<Limits> | undefined;
  readonly approve?: Approver | undefined;
  /** From `checkEndpoints`. */
  readonly endpoints?: Endpoints | undefined;
}

const CANCELLED = new CallError("operation_failed", "cancelled", "The call was cancelled.");
const CLOSED = new CallError("operation_failed", "cancelled", "The host has been closed.");

/** The host without anything of Node's. `close` ends its calls; the parts are their owner's to close. */
export function createRuntime(parts: RuntimeParts): Host {
  const { state, sandbox, transport, inflate, services = {}, endpoints = {} } = parts;
  const limits = { ...checkLimits(parts.limits), ...state.policy.limits };
  const { concurrentCalls, queuedCalls } = { ...DEFAULT_LIMITS, ...limits };
  const catalog = new Catalog(parts.packages, state.policy, services, limits);
  const scheduler = new Scheduler(concurrentCalls, queuedCalls, state.withLock);
  const network = { transport, inflate, endpoints, rateLimiter: state.rateLimiter };
  const stages: Stages = { state, scheduler, sandbox, services, network };
  const deadlines = new Set<Deadline>();
  let running = 0;
  let closing: Promise<void> | undefined;
  let onIdle: (() => void) | undefined;

  async function invoke(id: string, params: unknown = {}, given?: InvokeOptions): Promise<Result> {
    if (closing) return { ok: false, error: failureOf(CLOSED) };
    const tool = String(id);
    const options = completeOptions(given, parts.approve);
    const { origin, user, account, signal } = options;
    const record = new CallRecord(state.audit, { tool, user, origin, account }, options.onEvent);
    let deadline: Deadline | undefined;
    let unwatch: (() => void) | undefined;
    let result: Result;
    running++;
    try {
      checkNames(options);
      const entry = catalog.find(tool, origin);
      deadline = new Deadline(entry.limits.timeoutMs);
      deadlines.add(deadline);
      if (signal) unwatch = onAbort(signal, () => deadline?.end(CANCELLED));
      result = { ok: true, output: await runCall({ entry, params, options, deadline, record }, stages) };
    } catch (error) {
      result = { ok: false, error: failureOf(error) };
    }
    unwatch?.();
    if (deadline && deadlines.delete(deadline)) deadline.finish();
    await record.finish(result.ok ? undefined : result.error);
    if (--running === 0) onIdle?.();
    return result;
  }

  return {
    invoke: invoke as Host["invoke"],
    tools: (origin = "loop_run") => catalog.offeredTo(origin),
    close() {
      closing ??= new Promise((resolve) => {
        onIdle = resolve;
      });
      // Only now, since whoever hears of an end may call `close` again.
      for (const deadline of deadlines) deadline.end(CLOSED);
      if (running === 0) onIdle?.();
      return closing;
    },
  };
}

/** As in parameters, `null` means absent. */
function completeOptions(given: InvokeOptions | undefined, approve: Approver | undefined): CallOptions {
  return {
    origin: given?.origin ?? "loop_run",
    user: given?.user ?? LOCAL_USER,
    approve: given?.approve ?? approve,
    ignoreGrants: given?.ignoreGrants,
    account: given?.account ?? undefined,
    signal: given?.signal,
    onEvent: given?.onEvent,
  };
}

/** Any two objects would be written alike in a key, and so share grants and instances. */
function checkNames({ user, account = "" }: CallOptions): void {
  if (typeof user === "string" && typeof account === "string") return;
  throw new CallError("input", "invalid_options", 'The options "user" and "account" must be strings.');
}

function failureOf(error: unknown): Failure {
  const { kind, code, message } = asCallError(error);
  return { kind, code, message };
}
