// Puts a host together from its parts, and ends its calls when it closes.

import { CallError } from "../common/failure.ts";
import { checkLimits, DEFAULT_LIMITS, type Limits } from "../common/limits.ts";
import type { Hop, Inflate } from "../egress/egress.ts";
import type { Endpoints } from "../egress/endpoints.ts";
import type { Approver } from "../gate/approval.ts";
import { LOCAL_USER } from "../model/call.ts";
import type { Package } from "../model/definition.ts";
import type { State } from "../model/state.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { Batch, type Stages } from "./batch.ts";
import { Catalog } from "./catalog.ts";
import type { CallRequest, Host, InvokeOptions, Result } from "./host.ts";
import type { BatchOptions, Job, JobHost } from "./job.ts";
import { Scheduler } from "./scheduler.ts";
import type { Services } from "./service.ts";

/** A host, for a front end that puts the question to a person in its own way. */
export interface StagedHost extends Host {
  begin(calls: readonly CallRequest[], options?: BatchOptions): Promise<Batch>;
}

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
  readonly spell?: JobHost["spell"] | undefined;
}

const CLOSED = new CallError("operation_failed", "cancelled", "The host has been closed.");

/** The host without anything of Node's. `close` ends its calls; the parts are their owner's to close. */
export function createRuntime(parts: RuntimeParts): StagedHost {
  const { state, sandbox, transport, inflate, services = {}, endpoints = {} } = parts;
  const limits = { ...checkLimits(parts.limits), ...state.policy.limits };
  const { concurrentCalls, queuedCalls } = { ...DEFAULT_LIMITS, ...limits };
  const catalog = new Catalog(parts.packages, state.policy, services, limits);
  const scheduler = new Scheduler(concurrentCalls, queuedCalls, state.withLock);
  const network = { transport, inflate, endpoints, rateLimiter: state.rateLimiter };
  const jobs = new Set<Job>();
  const closed = new AbortController();
  const { spell = (message) => message } = parts;
  const stages: Stages = { catalog, state, scheduler, sandbox, services, network, jobs, spell, closed: closed.signal };

  function begin(calls: readonly CallRequest[], given?: BatchOptions): Promise<Batch> {
    // As in parameters, `null` means absent.
    const options = given ?? {};
    const caller = {
      origin: options.origin ?? "loop_run",
      user: options.user ?? LOCAL_USER,
      account: options.account ?? undefined,
    };
    return Batch.begin(calls, caller, options, stages);
  }

  async function invoke(id: string, params?: unknown, options?: InvokeOptions): Promise<Result> {
    const batch = await begin([{ id, params }], options);
    const approve = options?.approve ?? parts.approve;
    if (approve) await batch.ask(approve);
    return (await batch.run())[0] as Result;
  }

  return {
    begin,
    invoke: invoke as Host["invoke"],
    tools: (origin = "loop_run") => catalog.offeredTo(origin),
    async close() {
      closed.abort(CLOSED);
      await Promise.all(Array.from(jobs, (job) => job.ended));
    },
  };
}
