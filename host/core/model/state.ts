// What the runtime needs from stored state. Each part throws a `CallError` when it cannot answer.

import type { Failure } from "../common/failure.ts";
import type { JsonObject } from "../common/json.ts";
import type { Limits } from "../common/limits.ts";
import type { Call, Credential, Decision, RequestRecord } from "./call.ts";
import type { CallOrigin, CredentialNeed, GateValue, Package } from "./definition.ts";
import type { History, WaitingRequests } from "./review.ts";

/** What the operator has decided about one tool. */
export interface ToolPolicy {
  readonly disabled: boolean;
  /** Replaces the tool's own values. */
  readonly origins: Readonly<Partial<Record<CallOrigin, GateValue>>>;
  readonly limits: Partial<Limits>;
}

export interface Policy {
  /** For the whole host. They win over `createHost`'s. */
  readonly limits: Partial<Limits>;
  /** Whether `call --yes` may approve. */
  readonly allowYes: boolean;
  /** The hosts of people's sites that may have a private address. */
  readonly privateSites?: readonly string[] | undefined;
  forTool(id: string): ToolPolicy;
}

/** The terms of a grant that the gate must judge, since they rest on facts about resources. */
export interface GrantScope {
  readonly arguments?: JsonObject | undefined;
  /** Folder ids. It covers only what lies in them. */
  readonly within?: readonly string[] | undefined;
}

export interface Grants {
  /** Whether some grant fits the call's tool, account and arguments, and is one that `accepts` takes. */
  covers(call: Call, accepts?: (grant: GrantScope) => Promise<boolean>): Promise<boolean>;
  /** Stores the answer "always": this tool, for this user and account, with any arguments. */
  remember(call: Call): Promise<void>;
}

export interface CredentialQuery {
  readonly package: Package;
  readonly need: CredentialNeed;
  readonly user: string;
  /** The account that the caller named, if any. */
  readonly account: string | undefined;
  /** The operator's overrides, by origin. */
  readonly endpoints: Readonly<Record<string, string>>;
}

export interface Credentials {
  /**
   * Uses no network but the store's. Throws `auth_required`, naming the command to run, if there is no credential
   * that this package may use for this audience, endpoint and scopes.
   */
  find(query: CredentialQuery): Promise<Credential>;
}

export interface RateLimiter {
  /** Takes a slot and returns 0, or takes none and returns the milliseconds until it is worth asking again. */
  take(key: string, perMinute: number): Promise<number>;
}

export interface AuditEntry {
  /** Unique to the call, and the same in each of its entries. */
  readonly id: string;
  readonly tool: string;
  readonly packageDigest: string | undefined;
  readonly user: string;
  readonly account: string | undefined;
  readonly origin: CallOrigin;
  /** Only the arguments that the package declares as ids: any other may hold a file's contents. */
  readonly ids: JsonObject;
  /** Absent if the call failed before the gate. */
  readonly decision: Decision | undefined;
  readonly requests: readonly RequestRecord[];
  readonly services: readonly string[];
  /** Absent on success. It has no message, which may quote contents. */
  readonly failure: Pick<Failure, "kind" | "code"> | undefined;
  readonly durationMs: number;
}

export interface Audit {
  /**
   * Puts a write on record before it is sent. The write is last in `requests`, without a status. Resolves once the
   * entry would outlive a crash. Otherwise rejects with `store_unavailable`, and the write must not be sent.
   */
  recordWrite(entry: AuditEntry): Promise<void>;
  /** Awaited before `invoke` returns. It must not reject: the call has already happened. */
  record(entry: AuditEntry): void | Promise<void>;
}

export interface State {
  readonly policy: Policy;
  readonly grants: Grants;
  readonly credentials: Credentials;
  readonly rateLimiter: RateLimiter;
  readonly audit: Audit;
  /** Absent where state is kept in memory, which no other process could reach. */
  readonly waiting?: WaitingRequests | undefined;
  readonly history?: History | undefined;
  /** Runs `work` while no other call, on any host that shares this state, holds `name`. */
  withLock<T>(name: string, work: () => Promise<T>): Promise<T>;
}
