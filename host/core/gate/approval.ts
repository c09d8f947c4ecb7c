import type { JsonObject } from "../common/json.ts";
import type { Effect, Origin } from "../model/definition.ts";

/** What a person is asked. Show it through `printable`: a model wrote the arguments, a stranger the rest. */
export interface ApprovalRequest {
  /** The capability id. */
  readonly tool: string;
  readonly description: string;
  readonly effects: readonly Effect[];
  readonly sensitive: boolean;
  /** A copy of exactly what the tool will get. */
  readonly arguments: JsonObject;
  readonly account: string | undefined;
  readonly origin: Origin;
  readonly user: string;
  readonly packageDigest: string;
  /** False for a sensitive tool, for one that must be approved on every call, and while the account is unknown. */
  readonly canRemember: boolean;
  /** Aborts if the call is cancelled while the question is open. */
  readonly signal: AbortSignal;
}

/**
 * `true`: this once. `"always"`: also store a grant. `false`: no. `"unasked"`: nobody could be asked.
 * `"unconfirmed"`: a no that an application may have given without asking.
 */
export type Approval = boolean | "always" | "unasked" | "unconfirmed";

export type Approver = (request: ApprovalRequest) => Approval | Promise<Approval>;
