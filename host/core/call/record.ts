import type { Failure } from "../common/failure.ts";
import type { JsonObject } from "../common/json.ts";
import { truncate } from "../common/text.ts";
import type { Call, CallEvent, Decision, RequestRecord, WriteEvent } from "../model/call.ts";
import type { Audit, AuditEntry } from "../model/state.ts";

type Listener = (event: CallEvent) => void;
type Caller = Pick<AuditEntry, "tool" | "user" | "origin" | "account">;

/** Gathers a call's events into its audit entry, and passes them on to the caller. */
export class CallRecord {
  /** Set once the arguments are valid. */
  call: Call | undefined;
  /** Not `randomUUID`, which a page served over plain HTTP lacks. */
  readonly #id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  readonly #startedAt = performance.now();
  readonly #audit: Audit;
  readonly #caller: Caller;
  readonly #listener: Listener | undefined;
  readonly #requests: RequestRecord[] = [];
  readonly #services: string[] = [];
  #decision: Decision | undefined;

  constructor(audit: Audit, caller: Caller, listener: Listener | undefined) {
    this.#audit = audit;
    this.#caller = caller;
    this.#listener = listener;
  }

  readonly emit = (event: CallEvent): void => {
    if (event.type === "decision") this.#decision = event.decision;
    else if (event.type === "service" && !this.#services.includes(event.alias)) this.#services.push(event.alias);
    else if (event.type === "request") {
      const { method, url, route, status, failure } = event;
      this.#requests.push({ method, url: truncate(url, 500), route, status, failure });
    }
    try {
      this.#listener?.(event);
    } catch {
      // A fault in the caller's listener must not change what a call does half way through.
    }
  };

  /** Stores the entry so far, with a write that is about to be made. */
  writeAhead(write: WriteEvent): Promise<void> {
    const entry = this.#entry(undefined);
    if (write.type === "service")
      return this.#audit.recordWrite({ ...entry, services: [...entry.services, write.alias] });
    const request = { method: write.method, url: truncate(write.url, 500), route: write.route };
    return this.#audit.recordWrite({ ...entry, requests: [...entry.requests, request] });
  }

  finish(failure: Failure | undefined): void | Promise<void> {
    return this.#audit.record(this.#entry(failure));
  }

  #entry(failure: Failure | undefined): AuditEntry {
    const { call } = this;
    const who = this.#caller;
    const ids: JsonObject = {};
    for (const name in call?.tool.ids) {
      const id = call.args[name];
      if (id !== undefined) ids[name] = id;
    }
    return {
      id: this.#id,
      tool: truncate(who.tool, 200),
      packageDigest: call?.package.definition.digest,
      user: who.user,
      account: call?.account ?? who.account,
      origin: who.origin,
      ids,
      decision: this.#decision,
      requests: this.#requests,
      services: this.#services,
      failure: failure && { kind: failure.kind, code: failure.code },
      durationMs: performance.now() - this.#startedAt,
    };
  }
}
