import type { JsonObject } from "../common/json.ts";
import type { CallOrigin, Effect } from "../model/definition.ts";
import type { Preview } from "../model/review.ts";

/** What a person is asked. Only the preview is safe to show as it is: a model wrote the arguments, a stranger the rest. */
export interface ApprovalRequest {
  /** The capability id. */
  readonly tool: string;
  readonly description: string;
  readonly effects: readonly Effect[];
  readonly sensitive: boolean;
  /** A copy of exactly what the tool will get. */
  readonly arguments: JsonObject;
  readonly account: string | undefined;
  readonly origin: CallOrigin;
  readonly user: string;
  readonly packageDigest: string;
  /** False for a sensitive tool, for one that must be approved on every call, and while the account is unknown. */
  readonly canRemember: boolean;
  /** What the call would do, in plain words. It rejects for a call that is sure to fail, which then fails so. */
  preview(): Promise<Preview>;
  /** Aborts if the call is cancelled while the question is open. */
  readonly signal: AbortSignal;
}

/**
 * `true`: this once. `"always"`: also store a grant. `false`: no. `"unasked"`: nobody could be asked.
 * `"unconfirmed"`: a no that an application may have given without asking.
 */
export type Approval = boolean | "always" | "unasked" | "unconfirmed";

export type Approver = (request: ApprovalRequest) => Approval | Promise<Approval>;

/** The calls of a batch that need approval. */
export interface BatchApprovalRequest {
  readonly requests: readonly ApprovalRequest[];
  /** One summary of them all. */
  preview(): Promise<Preview>;
}

/** One answer for all the requests, or one for each. */
export type BatchApproval = Approval | readonly Approval[];

export interface Approvers {
  /** Asks a person about one call. Without an approver, a call that needs approval waits or is refused. */
  readonly approve?: Approver | undefined;
  /** Asks once about a batch. Without it, `approve` is asked about each call. */
  readonly approveAll?: ((request: BatchApprovalRequest) => BatchApproval | Promise<BatchApproval>) | undefined;
}
