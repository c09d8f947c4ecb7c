// What every front end sees.

import type { Failure } from "../common/failure.ts";
import type { JsonObject } from "../common/json.ts";
import type { Approver } from "../gate/approval.ts";
import type { CallEvent } from "../model/call.ts";
import type { Effect, Example, Origin } from "../model/definition.ts";

/**
 * Input and output types by capability id. A package's generated types add to it, and `invoke` is then checked.
 */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface Capabilities {}

export type InputOf<Id> = Id extends keyof Capabilities
  ? Capabilities[Id] extends { input: infer Input }
    ? Input
    : never
  : object;

export type OutputOf<Id> = Id extends keyof Capabilities
  ? Capabilities[Id] extends { output: infer Output }
    ? Output
    : never
  : unknown;

export type Result<Output = unknown> =
  { readonly ok: true; readonly output: Output } | { readonly ok: false; readonly error: Failure };

export interface CallRequest {
  readonly id: string;
  /** An object, or JSON text. */
  readonly params?: unknown;
}

export interface InvokeOptions {
  /** Default: `loop_run`. */
  readonly origin?: Origin | undefined;
  /** Which signed-in account to act as. */
  readonly account?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** On a host that people share: whose accounts, grants and limits apply. */
  readonly user?: string | undefined;
  /** Replaces the host's approver for this call. */
  readonly approve?: Approver | undefined;
  /** Asks even if a grant covers the call. */
  readonly ignoreGrants?: boolean | undefined;
  /** Hears each decision, request, log line and step of progress. */
  readonly onEvent?: ((event: CallEvent) => void) | undefined;
}

export interface Tool {
  readonly id: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
  readonly outputSchema: JsonObject | undefined;
  readonly effects: readonly Effect[];
  readonly examples: readonly Example[];
  /** The prompt document, in Markdown. */
  readonly prompt: string | undefined;
  /** Whether it only reads. */
  readonly readOnly: boolean;
  /** Whether it gives access or cannot be undone. */
  readonly sensitive: boolean;
}

export interface Host {
  /** Runs one call. `params` is an object or JSON text. A failed call never throws. */
  invoke<Id extends string>(
    id: Id,
    params?: InputOf<Id> | string,
    options?: InvokeOptions,
  ): Promise<Result<OutputOf<Id>>>;
  /** The tools on offer to an origin (default: a model), without those that the gate would always refuse. */
  tools(origin?: Origin): Tool[];
  /** Cancels running calls, and releases sockets, workers and the store. */
  close(): Promise<void>;
}
